"""The control loop's period. Trajectories are sampled at it too."""

TICK_S = 0.02
