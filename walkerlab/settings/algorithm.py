"""The algorithm: its name, its noise, its networks and how they learn."""

from typing import Literal

from walkerlab.settings.about import (
    BIPED,
    BUILT_IN,
    CHOSEN_NOISE,
    DETERMINISTIC,
    OFF_POLICY,
    PPO,
    SAC,
    TD3,
    Part,
    setting,
)


class Algorithm(Part):
    # fmt: off
    algo: Literal["ppo", "ddpg", "td3", "sac", "own", "adopted"] = setting(
        "ppo", "Run", "Algorithm", "The learning algorithm.")
    code: str = setting(
        "", "Run", "Code", "A Python file with your own agent, or with some of its functions.")
    seed: int = setting(
        0, "Run", "Seed", "Fixes the first weights, the noise and the terrains.", 0, 2**31 - 1)

    noise_std: float = setting(
        0.5, "Noise", "Noise standard deviation",
        "Size of the noise added to each action, which runs from -1 to 1.", 0.01, 2,
        algo=CHOSEN_NOISE)
    noise_schedule: Literal["fixed", "decaying", "learned"] = setting(
        "fixed", "Noise", "Noise schedule",
        "Keep the noise fixed, shrink it steadily, or let PPO learn it from that start.",
        algo=PPO + DETERMINISTIC)
    final_noise_share: float = setting(
        0.3, "Noise", "Final noise share", "Decaying noise ends at this share of its start.",
        0.01, 1, algo=CHOSEN_NOISE, noise_schedule=("decaying",))
    noise_type: Literal["gaussian", "ou"] = setting(
        "gaussian", "Noise", "Noise type",
        "Gaussian noise is new at each decision; Ornstein-Uhlenbeck (ou) noise drifts.",
        algo=DETERMINISTIC)
    ou_theta: float = setting(
        0.15, "Noise", "Pull θ", "Share of the drifting noise that is forgotten at each decision.",
        0.001, 1, algo=DETERMINISTIC, noise_type=("ou",))
    target_entropy: float = setting(
        -1.0, "Noise", "Target entropy",
        "SAC tunes its noise toward this entropy, in nats per motor.", -5, 0.6, algo=SAC)
    initial_temperature: float = setting(
        0.1, "Noise", "First temperature α", "The reward for a nat of entropy, before tuning.",
        0.00001, 10, algo=SAC)

    envs: int = setting(
        1, "Simulation", "Robots", "Robots simulated side by side.", 1, 1024)
    action_repeat: int = setting(
        1, "Simulation", "Action repeat", "Simulator steps for which a decision is held.", 1, 16)
    test_repeat: int = setting(
        0, "Simulation", "Action repeat in tests",
        "The saved actor holds a decision for this many steps; 0 is as in training.", 0, 16)

    actor_layers: int = setting(
        2, "Networks", "Actor layers", "Hidden layers of the network that acts.", 1, 8)
    actor_width: int = setting(
        64, "Networks", "Actor width", "Units in each of the actor's hidden layers.", 4, 2048)
    critic_layers: int = setting(
        2, "Networks", "Critic layers", "Hidden layers of the network that predicts reward.", 1, 8)
    critic_width: int = setting(
        64, "Networks", "Critic width", "Units in each of the critic's hidden layers.", 4, 2048)
    activation: Literal["relu", "tanh"] = setting(
        "relu", "Networks", "Activation", "The function after each hidden layer.")
    squash_mean: bool = setting(
        True, "Networks", "Squash the mean",
        "Pass the actor's output through tanh. The published PPO only clips its action.", algo=PPO)
    orthogonal_weights: bool = setting(
        False, "Networks", "Orthogonal first weights",
        "Start each layer as an orthogonal matrix with no bias, as the published PPO does.",
        algo=PPO)
    layer_norm: bool = setting(
        False, "Networks", "Layer normalisation", "Normalise the critic's hidden layers.",
        algo=BUILT_IN)
    normalise_observations: bool = setting(
        True, "Networks", "Normalise observations", "Scale each input by its running statistics.",
        algo=BUILT_IN)

    discount: float = setting(
        0.99, "Learning", "Discount γ", "γ: the weight of a reward one decision later.",
        0, 0.9999)
    learning_rate: float = setting(
        3e-4, "Learning", "Actor learning rate", "The actor's step size at the start.", 1e-6, 1)
    critic_learning_rate: float = setting(
        3e-4, "Learning", "Critic learning rate", "The critic's step size at the start.", 1e-6, 1)
    final_rate_share: float = setting(
        1.0, "Learning", "Final rate share", "Both rates fall steadily to this share.", 0.01, 1,
        algo=BUILT_IN)
    schedule_share: float = setting(
        1.0, "Learning", "Schedule length",
        "Rates and decaying noise reach their ends at this share of the budget, then hold.",
        0.01, 1, algo=BUILT_IN)
    batch_size: int = setting(
        256, "Learning", "Batch size", "Decisions in each gradient step.", 2, 16_384)
    rollout_steps: int = setting(
        1, "Learning", "Roll-out steps", "Decisions by each robot between training phases.",
        1, 8192)
    weight_decay: float = setting(
        0.0, "Learning", "Critic weight decay", "Shrinks the critic's weights, as AdamW does.",
        0, 1)
    averaging: float = setting(
        0.0, "Learning", "Actor averaging",
        "Save a moving average of the actor that keeps this share at each phase; 0 is off.",
        0, 0.9999, algo=BUILT_IN)
    mirror: bool = setting(
        False, "Learning", "Mirror the legs",
        "Also learn from each decision with the two identical legs swapped.", task=BIPED,
        algo=BUILT_IN)
    epochs: int = setting(
        10, "Learning", "Epochs", "Passes over each roll-out.", 1, 100, algo=PPO)
    clip: float = setting(
        0.2, "Learning", "Clip ε", "ε: how far from 1 a probability ratio still counts.",
        0.01, 1, algo=PPO)
    gae_lambda: float = setting(
        0.95, "Learning", "GAE λ", "λ: 0 relies on the critic, and 1 on real rewards.", 0, 1,
        algo=PPO)
    entropy_bonus: float = setting(
        0.0, "Learning", "Entropy bonus",
        "Weight of the entropy in the objective. It keeps the noise up.", 0, 1,
        algo=PPO, noise_schedule=("learned",))
    kl_limit: float = setting(
        0.0, "Learning", "KL limit",
        "Skip a roll-out's other epochs once the policy has moved this far; 0 never does.", 0, 10,
        algo=PPO)
    max_gradient_norm: float = setting(
        0.0, "Learning", "Gradient clipping",
        "Shorten the two networks' joint gradient to this length; 0 never does.", 0, 100, algo=PPO)
    training_steps: int = setting(
        1, "Learning", "Training steps K", "Gradient steps in each training phase.", 1, 10_000,
        algo=OFF_POLICY)
    warmup_steps: int = setting(
        5000, "Learning", "Warm-up steps", "Simulator steps of random actions before learning.",
        0, 10**7, algo=OFF_POLICY)
    replay_size: int = setting(
        1_000_000, "Learning", "Replay size", "Decisions that the replay buffer remembers.",
        1024, 5_000_000, algo=OFF_POLICY)
    n_step: int = setting(
        1, "Learning", "n-step return", "Decisions of real reward before the critic's estimate.",
        1, 20, algo=OFF_POLICY)
    tau: float = setting(
        0.005, "Learning", "Target rate τ", "τ: how far target networks follow at an update.",
        0.0001, 1, algo=OFF_POLICY)
    quantiles: int = setting(
        1, "Learning", "Quantiles",
        "Each critic predicts this many quantiles of the return, as in TQC; 1 is just its mean.",
        1, 64, algo=OFF_POLICY)
    dropped_quantiles: int = setting(
        0, "Learning", "Dropped quantiles",
        "Leave this many of the highest quantiles out of the target, for caution. With 0, "
        "quantile critics have no caution: the target is the mean of them all.", 0, 63,
        algo=OFF_POLICY)

    twin_critics: bool = setting(
        False, "TD3's changes", "Twin critics",
        "Learn two critics. The target takes the lower; with quantiles, it pools both instead.",
        algo=TD3)
    cautious_actor: bool = setting(
        False, "TD3's changes", "Cautious actor",
        "The actor uses the lower critic, or with quantiles the mean of both. In the published "
        "TD3 it uses the first.", algo=TD3, twin_critics=(True,))
    policy_delay: int = setting(
        1, "TD3's changes", "Policy delay", "Critic updates for each actor update. DDPG's is 1.",
        1, 16, algo=TD3 + SAC)
    target_noise: float = setting(
        0.0, "TD3's changes", "Target smoothing", "Noise on the target's action. DDPG's is 0.",
        0, 1, algo=TD3)

    device: Literal["auto", "cpu", "cuda", "mps"] = setting(
        "auto", "Machine", "Device", "auto takes a GPU only for networks large enough to gain.")
    mixed_precision: bool = setting(
        False, "Machine", "Mixed precision",
        "Compute hidden layers in bfloat16 if the processor has it: faster for wide networks.")
    torch_threads: int = setting(
        1, "Machine", "Torch threads", "More than 1 helps large networks only.", 1, 64)
    # fmt: on

    @property
    def saved_repeat(self) -> int:
        return self.test_repeat or self.action_repeat

    @property
    def output(self) -> Literal["tanh", "clip"]:
        return "tanh" if self.squash_mean else "clip"
