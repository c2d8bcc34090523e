"""The layout of a run's folder, and the JSON files in it. See docs/runs.md."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, Field, model_validator

from walkerlab.runs.names import checked_name, checked_notes
from walkerlab.runs.plan import Counters, Plan, Stored

FORMAT = 2
IDENTITY_FILE, CHECKPOINT_FILE, LOCK_FILE = "run.json", "checkpoint.json", "lock"
BINNED_FILE = "run.binned.json"  # what the identity file is called while the run is in the bin
QUEUED_FILE = "queued"  # there while a run waits to resume, so that waiting changes nothing else
PARENT_FILE = "parent.safetensors"  # a copy of the actor that the run started from, if any
ACTORS, CRITICS, STATES, REPLAY, SCORES = "actors", "critics", "state", "replay", "scores"
LOG_COLUMNS = {
    "episodes": ("episodes", "steps", "seconds", "reward", "length", "outcome", "start"),
    "progress": (
        *("episodes", "steps", "seconds"),
        *("noise_std", "learning_rate", "actor_loss", "critic_loss"),
    ),
}

Status = Literal[
    "queued", "running", "finished", "stopped", "interrupted", "diverged", "failed", "damaged"
]
ACTIVE = ("queued", "running")
Stem = Annotated[str, Field(pattern=r"^[0-9a-f]{1,32}$")]  # never a path that leaves the folder


def tensor_file(folder: str, stem: str | int) -> str:
    return f"{folder}/{stem}.safetensors"


class Origin(Stored):
    """Where an imported run came from."""

    file: str
    id: Stem
    name: str


class Parent(Stored):
    """The run from whose best actor another started, as it was then."""

    id: Stem
    name: Annotated[str, AfterValidator(checked_name)]
    actor: Stem
    seconds: float = Field(ge=0)  # of training, with those of its own parent


class Identity(Stored):
    format: int = FORMAT
    id: Stem
    name: str
    created: AwareDatetime
    colour: int
    settings: dict[str, Any]
    versions: dict[str, str]
    notes: Annotated[str, AfterValidator(checked_notes)] = ""
    author: str = ""  # on a shared server, the visitor's name
    owner: str | None = None  # and the key that lets that visitor change the run
    predicted: Annotated[str, AfterValidator(checked_notes)] = ""  # as told at export
    concluded: Annotated[str, AfterValidator(checked_notes)] = ""
    origin: Origin | None = None
    parent: Parent | None = None


class Health(Stored):
    """Means over the decisions of an evaluation's first episodes."""

    estimate: float | None = None  # the critic's, for the rest of the episode
    achieved: float | None = None  # the discounted return that followed, in the learner's reward
    saturated: float  # the share of the actions that were at a limit
    speed: float  # m/s, either way
    fell: float  # shares of the episodes
    finished: float


class Evaluation(Counters):
    """The noiseless actor at one moment, on the first few selection terrains."""

    returns: list[float] = Field(min_length=1)
    actor: Stem | None  # None once it is neither a snapshot nor a contender
    critic: Stem | None = None  # kept with the actor; format 1 has none
    health: Health | None = None

    @property
    def score(self) -> float:
        return sum(self.returns) / len(self.returns)


class Checkpoint(Stored):
    """The manifest. Replacing it commits the files that it names, and the logs up to its counts."""

    status: Status = "queued"
    message: str = ""
    plan: Plan
    counters: Counters = Counters()
    sittings: int = 0  # how often training has started; each start draws new terrains
    updates: int | None = None  # gradient steps; format 1 did not count them
    evaluations: list[Evaluation] = []
    evaluation_steps: int = 0
    evaluation_seconds: float = 0.0
    best: int | None = None  # indices into `evaluations`
    snapshots: list[int] = []
    latest_actor: Stem | None = None
    state: Stem | None = None
    replay: list[tuple[int, int]] = []  # each chunk's first row, and the row after its last
    waiting_rows: dict[str, str] = {}  # of each log that another program has locked

    @model_validator(mode="after")
    def _check(self) -> "Checkpoint":
        for index in [*self.snapshots, *([] if self.best is None else [self.best])]:
            if not (0 <= index < len(self.evaluations)):
                raise ValueError("it names an evaluation that it lacks")
        return self

    def actor_files(self) -> set[str]:
        stems = [self.latest_actor, *(evaluation.actor for evaluation in self.evaluations)]
        return {tensor_file(ACTORS, stem) for stem in stems if stem}

    def critic_files(self) -> set[str]:
        return {tensor_file(CRITICS, e.critic) for e in self.evaluations if e.critic}

    def keep_only_the_best_critic(self) -> None:
        for index, evaluation in enumerate(self.evaluations):
            if index != self.best:
                evaluation.critic = None

    def resume_files(self) -> set[str]:
        chunks = {tensor_file(REPLAY, first) for first, _ in self.replay}
        return chunks | ({tensor_file(STATES, self.state)} if self.state else set())
