"""Steps Gymnasium environments for Tabula, in the user's Python, so it may need nothing but Gymnasium and NumPy."""
