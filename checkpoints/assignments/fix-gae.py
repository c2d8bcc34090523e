"""This function has two mistakes. Test it with: walkerlab check fix-gae.py"""


def gae(td_error, ended, decay):
    """All are [time, robot]. `ended` is 1.0 at the last decision of an episode."""
    advantage = td_error.clone()
    for t in reversed(range(len(td_error) - 1)):
        advantage[t] += decay * advantage[t + 1]
    return -advantage
