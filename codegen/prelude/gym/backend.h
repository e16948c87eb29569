/* The backend of a Gymnasium environment. It comes after the generated definition of `gym`, a TbGym. */
static TbStatus open_gym(const TbEnvSetup *setup, void **self, TbError *error) {
    return tb_gym_open(&gym, setup, self, error);
}

const TbEnvBackend tb_env_backend = {
    .open = open_gym, .reset = tb_gym_reset, .step = tb_gym_step, .close = tb_gym_close, .waits = true, .draws = true};
