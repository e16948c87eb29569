"""The specs and shapes that the cases run, and their matmuls' FLOPs."""

BREAKOUT, CUSTOM = "specs/breakout.lua", "specs/custom.lua"
LSTM, CONVOLUTIONAL = "tests/bench/lstm.lua", "specs/minatar_breakout.lua"
PUFFER = (  # with the settings of BREAKOUT
    "specs/puffer.lua parameters=frameskip=3 hidden=32 layers=2 horizon=32 reset_memory=false minibatch=16384 lr=0.04 "
    "momentum=0.87 max_grad_norm=1.11 gamma=0.968 lambda=0.983 clip=0.812 value_clip=4.98 value_coef=3.47 "
    "entropy_coef=0.0049"
)
TRANSFORMER = "tests/bench/transformer.lua"
TRANSFORMER_FLOPS = 2 * (12 * 128 * 128 + 2 * 32 * 128) * (2 + 6 * 2)  # two blocks, with their attention; two epochs
VISION = "tests/bench/vision.lua"
# For each of its networks: the settings, and a step's multiply-adds in the first layer and in all, padding included.
NETWORKS = {
    "nature": (("horizon=32", "epochs=4"), 3_276_800, 9_342_976),
    "impala": (("horizon=16", "epochs=3"), 1_769_472, 30_605_312),
}
GYM, GYM_IDLE = "specs/gym.lua", "tests/bench/gym_idle.lua"
HORIZON, MINIBATCH, MINIBATCHES = 64, 65536, 5
BATCHES = (BREAKOUT, "envs=4096", f"horizon={HORIZON}", f"minibatch={MINIBATCH}", f"minibatches={MINIBATCHES}")
REFERENCE = (*BATCHES, "hidden=64", "layers=2")
WIDE = (*BATCHES, "hidden=512", "layers=4")
BRIEF = ("specs/cartpole.lua", "envs=16", "horizon=16", "minibatch=256", "epochs=1", "--threads=1")


def matmul_flops(hidden: int, gates: int, epochs: int, reordered: int = 0) -> float:
    """Of a CartPole step: 2 a weight in the rollout, and 6 in each epoch. Gates that are reordered take 4 inputs."""
    weights = 4 * hidden + ((gates - reordered) * hidden + reordered * 4) * hidden + 3 * hidden
    return weights * (2 + 6 * epochs)


def yardstick_flops(hidden: int, by_tabula: bool) -> float:
    """Tabula multiplies the encoder into the first layer's gates, and gets no credit for the work that this saves."""
    return matmul_flops(hidden, gates=6, epochs=1, reordered=3 if by_tabula else 0)


def vision_flops(network: str) -> float:
    """The image takes no gradient, so an epoch costs the first layer 4 FLOPs a weight, not 6."""
    (_, epochs), first, whole = NETWORKS[network]
    return 2 * whole + int(epochs.removeprefix("epochs=")) * (6 * whole - 2 * first)


CUSTOM_FLOPS = matmul_flops(64, gates=2, epochs=2)
