"""The learning algorithms. An agent only acts and learns; the training loop does the rest."""

from walkerlab.agents.agent import Agent
from walkerlab.agents.ppo import PPO
from walkerlab.agents.sac import SAC
from walkerlab.agents.td3 import TD3

# DDPG is TD3 with its three changes off, as they are in the settings' plain defaults.
AGENTS: dict[str, type[Agent]] = {"ppo": PPO, "ddpg": TD3, "td3": TD3, "sac": SAC}
