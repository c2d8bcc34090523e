"""The field's words, as the lab uses them. Every page's help comes from here."""

GLOSSARY = {
    "Action": "What the agent sends to the motors: one number from -1 to 1 for each.",
    "Actor": "The neural network that turns a state into an action. A run saves its best actor, "
    "its latest actor, and some snapshots.",
    "Advantage": "How much better an action was than the critic expected.",
    "Agent": "The program that chooses actions and learns. Also called the learner.",
    "Algorithm": "The method by which the agent learns. PPO is on-policy. DDPG, TD3 and SAC are "
    "off-policy.",
    "Batch": "The steps that one update learns from.",
    "Bootstrap": "To use the critic's estimate in place of rewards that have not been seen.",
    "Budget": "How long a run trains: a number of steps, of episodes or of minutes.",
    "Bundle": "One zip file with a run or a study, and a report.",
    "Check": "A few episodes without noise during training, to find the best actor.",
    "Critic": "The neural network that estimates value. It is used only for training.",
    "DDPG": "Deep Deterministic Policy Gradient. Its actor learns to choose the action that its "
    "critic values most.",
    "Decision": "One choice of an action. The quick presets hold each action for two steps.",
    "Discount": "γ, from 0 to 1. A reward that comes one decision later counts γ times as much.",
    "Duty factor": "The share of the time that a foot is on the ground.",
    "Entropy": "A measure of how random the actions are.",
    "Environment": "All that the agent acts on: the simulated robot, the ground and the reward.",
    "Episode": "One attempt, from the start until a fall, the finish or the time limit.",
    "Exploration": "Trying actions other than the policy's own, to find better ones.",
    "GAE": "Generalised advantage estimation: an advantage made from a weighted sum of TD errors.",
    "Gait": "The pattern of the legs' movement, such as a walk, a run, a skip or a hop.",
    "Goal": "A reward formula of your own, in place of the task's reward.",
    "Hull": "The robot's body, to which its legs are joined.",
    "Interval": "A range that probably holds the true mean. Ours are 95% intervals across seeds.",
    "KL divergence": "A measure of how far an update has moved the policy.",
    "Learning rate": "The size of each update's change to a network's weights.",
    "Lidar": "Ten rays that measure the distance to the ground in front of the robot.",
    "Noise": "Random numbers that are added to the actions in training, for exploration. Its size "
    "is its standard deviation, σ.",
    "Off-policy": "Learning also from steps that older policies made.",
    "On-policy": "Learning only from steps that the present policy made.",
    "Parent": "A run whose best actor another run starts from.",
    "Policy": "The rule that chooses an action in each state. Here, it is the actor.",
    "PPO": "Proximal Policy Optimisation. It makes actions with a positive advantage more likely, "
    "in small changes.",
    "Preset": "A named set of settings to start from.",
    "Replay buffer": "An off-policy agent's store of past steps.",
    "Return": "The sum of the rewards from now to the end of the episode, each one discounted.",
    "Reward": "A number that the environment gives after each step. Higher is better. On these "
    "pages, to pay is to give reward, and to charge is to take it away.",
    "Roll-out": "The steps that are collected between two periods of learning.",
    "Run": "One training of one agent, with its settings, logs and saved actors.",
    "SAC": "Soft Actor-Critic. It is also rewarded for entropy, and chooses its own noise.",
    "Saturated": "At a limit. A saturated action is at -1 or 1.",
    "Score": "The mean total reward of test episodes, without noise, on terrains that training "
    "did not use. For the walker, 300 over 100 terrains solves the task.",
    "Seed": "The number that fixes all the random choices of a run. Another seed gives another "
    "result.",
    "Snapshot": "The actor as it was at one moment of training.",
    "State": "The numbers that the agent gets from its sensors. Also called the observation.",
    "Step": "One advance of the simulator: 0.02 s for the walker, and 0.05 s for the cheetah.",
    "Stride": "One whole cycle of the legs, from a landing of one foot to its next landing.",
    "Study": "Several settings, each trained with several seeds. A sweep is a study that varies "
    "the settings that you choose.",
    "Target network": "A copy of a network that follows it slowly, to keep the TD target steady.",
    "Task": "The robot, its course and its reward. Hardcore is the walker with obstacles.",
    "TD error": "The TD target minus the critic's estimate. TD means temporal difference.",
    "TD target": "The reward plus γ × the value of the next state. Also called the Bellman target.",
    "TD3": "Twin Delayed DDPG: DDPG with three changes that stop its critic from overestimating.",
    "Terminated": "Ended by a fall, so no more reward can follow. An episode that ends in any "
    "other way is truncated, and the critic estimates what would have followed.",
    "Terrain": "One random ground, named by a number. The terrains that you can choose are never "
    "used for training.",
    "Torque": "The turning force of a motor, in newton metres (N·m).",
    "Update": "One small change to a network's weights. Also called a gradient step.",
    "Value": "The return that is expected from a state (V), or from a state and an action (Q).",
    "World": "The task, the body, the ground and the goal together.",
}

# fmt: off
ON_PAGE = {
    "Train": ("Algorithm", "PPO", "DDPG", "TD3", "SAC", "Noise", "Preset", "Seed", "Step",
              "Episode", "Reward", "Check", "Actor", "Critic", "Budget"),
    "Build": ("World", "Policy", "Hull", "Torque", "Terrain", "Goal", "Reward", "Step"),
    "Watch": ("Actor", "Snapshot", "Terrain", "Episode", "Score", "Torque", "Gait", "Stride",
              "Duty factor", "Lidar", "Critic", "Return", "TD error"),
    "Compare": ("Run", "Check", "Score", "Episode", "Seed", "Interval", "Critic", "Saturated",
                "KL divergence", "Entropy"),
    "Studies": ("Study", "Seed", "Interval", "Score", "Noise", "Preset", "Roll-out", "DDPG", "PPO"),
    "Learn": tuple(GLOSSARY),
    "Runs": ("Run", "Budget", "Bundle", "Parent", "Score", "Seed"),
}
# fmt: on


def defined(terms: tuple[str, ...]) -> str:
    """As a Markdown list, in the order of the alphabet."""
    return "\n".join(f"- **{term}.** {GLOSSARY[term]}" for term in sorted(terms, key=str.lower))
