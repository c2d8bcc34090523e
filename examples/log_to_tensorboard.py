"""Follow a run in TensorBoard: `pip install tensorboard`, then `tensorboard --logdir logs`."""

from torch.utils.tensorboard import SummaryWriter

import walkerlab


def train_and_log(settings: walkerlab.Settings, folder: str) -> None:
    with SummaryWriter(folder) as writer:

        def log(now: walkerlab.Progress) -> None:
            for name, value in now.metrics.items():
                writer.add_scalar(name, value, now.steps)
            if now.latest_check is not None:
                writer.add_scalar("check", now.latest_check, now.steps)

        walkerlab.train(settings, progress=log)


if __name__ == "__main__":
    train_and_log(walkerlab.Settings(), "logs")
