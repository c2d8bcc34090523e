"""Many robots at once, on the real Box2D and MuJoCo. We write no physics."""
