"""Each algorithm in a sentence and in equations, with the meaning of each symbol."""

from typing import NamedTuple

SHARED_SYMBOLS = (
    "$s$ is a state, $a$ an action, $r$ the reward, $s'$ the next state, and $γ$ the discount. "
    "$μ(s)$ is the actor's action without noise. $L$ is a loss: training makes its mean smaller."
)


class Mathematics(NamedTuple):
    idea: str
    equations: tuple[str, ...]
    symbols: dict[str, str]


_OFF_POLICY = {
    "Q(s, a)": "the critic: the value of doing $a$ in $s$",
    "K": "the number of updates after each roll-out",
    "a'": "the next action",
    "y": "the TD target",
    "Q'": "a target network: a copy of $Q$ that follows it slowly",
    "w, w'": "the weights of a network and of its target network",
    "τ": "the share by which a target network follows, at each update",
}
_DDPG = _OFF_POLICY | {"μ'": "the actor's target network"}
_CRITIC_LOSS, _TRACKING = r"L_Q = (Q(s, a) - y)^2", r"w' \leftarrow (1 - τ)\,w' + τ\,w"

MATHEMATICS = {
    "ddpg": Mathematics(
        "The critic learns the value of each action. The actor moves toward the action that the "
        "critic values most.",
        (r"y = r + γ\,Q'(s', μ'(s'))", _CRITIC_LOSS, r"L_μ = -Q(s, μ(s))", _TRACKING),
        _DDPG,
    ),
    "ppo": Mathematics(
        "Actions that went better than the critic expected become more likely, but only a little "
        "at a time.",
        (
            r"δ_t = r + γ\,V(s') - V(s)",
            r"A_t = δ_t + γλ\,A_{t+1}",
            r"L_π = -\min(ρ\,A,\; ρ'A)",
            r"L_V = (V(s) - V_\text{old}(s) - A)^2",
        ),
        {
            "V(s)": "the critic: the value of the state $s$",
            "π(a|s)": "the policy: how likely the noisy actor is to do $a$ in $s$",
            r"\text{old}": "as it was during the roll-out",
            "δ_t": "the TD error at time $t$",
            "A_t": "the advantage. This sum of TD errors is GAE, generalised advantage estimation",
            "λ": "from 0 to 1: how much later TD errors count",
            "ρ": "the ratio of the action's new probability to its old one",
            "ρ'": "that ratio, clipped to the range from $1 - ε$ to $1 + ε$",
        },
    ),
    "td3": Mathematics(
        "DDPG with three changes that stop the critic from overestimating: two critics, noise in "
        "the target, and fewer actor updates.",
        (
            r"y = r + γ \min_i Q'_i(s', μ'(s') + \text{noise})",
            _CRITIC_LOSS,
            r"L_μ = -Q_1(s, μ(s))",
            _TRACKING,
        ),
        _DDPG | {"i": "the number of the critic, 1 or 2"},
    ),
    "sac": Mathematics(
        "The actor is also rewarded for acting randomly, and learns the size of its own noise.",
        (
            r"y = r + γ\,(\min_i Q'_i(s', a') - α \log π(a'|s'))",
            _CRITIC_LOSS,
            r"L_π = α \log π(a|s) - \min_i Q_i(s, a)",
            _TRACKING,
        ),
        _OFF_POLICY
        | {
            "i": "the number of the critic, 1 or 2",
            "σ(s), ε": "the size of the noise, and a standard Gaussian random number",
            "π(a|s)": "the policy: how likely it is to do $a$ in $s$",
            "α": r"the temperature: the reward for entropy, which is the mean of $-\log π$",
            "v": "the value of the next state",
        },
    ),
}
