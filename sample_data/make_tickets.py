"""Write tickets.csv: simulated messages to a shop, with two dates. No real customer wrote them.

A customer asks for a refund more often after an angry message or a damaged parcel, after a long
wait for the delivery, and for a costly order. So words, dates and numbers each tell a part.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

ROWS = 1200
ITEMS = ("lamp", "kettle", "jacket", "desk", "speaker", "backpack", "blender", "tent")
# Each sentence with what it adds to the log-odds of a refund.
OPENINGS = {"": 0, "Hello.": 0, "Hi there!": -0.3, "Good morning.": -0.2, "Seriously?": 0.9}
MATTERS = {
    "The {item} arrived broken.": 2.0,
    "My {item} stopped working after {n} days.": 1.4,
    "You sent the wrong {item}.": 1.1,
    "The {item} is smaller than in the pictures.": 0.4,
    "The box was torn, but the {item} is not broken.": -0.9,
    "Where can I find the manual for the {item}?": -1.6,
    "Could you send me an invoice for the {item}?": -2.0,
    "Does the {item} come in other colours?": -1.5,
}
ENDINGS = {
    "": 0,
    "Thanks a lot!": -1.0,
    "No hurry.": -0.8,
    "Please call me back.": 0.2,
    "This is message number {n} about it.": 0.8,
    "I am very disappointed.": 1.3,
}


def message(rng: np.random.Generator) -> tuple[str, float]:
    """Give a message, and what it adds to the log-odds."""
    chosen = [list(part.items())[rng.integers(len(part))] for part in (OPENINGS, MATTERS, ENDINGS)]
    text = " ".join(sentence for sentence, _ in chosen if sentence)
    return text.format(item=rng.choice(ITEMS), n=rng.integers(2, 9)), sum(w for _, w in chosen)


def simulate() -> bytes:
    rng = np.random.default_rng(0)
    messages, of_words = zip(*(message(rng) for _ in range(ROWS)), strict=True)
    ordered = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(365 * 1440, size=ROWS), "m")
    wait, price = 1 + rng.poisson(rng.gamma(2, 2.5, ROWS)), rng.lognormal(4, 0.7, ROWS)
    log_odds = np.array(of_words) + 0.35 * (wait - 6) + 1.2 * (np.log(price) - 4) - 0.8
    table = pd.DataFrame(
        {
            "ticket": [f"T-{number}" for number in rng.permutation(ROWS) + 5000],
            "ordered": ordered.strftime("%Y-%m-%d %H:%M"),
            "delivered": (ordered + pd.to_timedelta(wait, "D")).strftime("%Y-%m-%d"),
            "price": price.round(2),
            "channel": rng.choice(["chat", "e-mail", "form"], ROWS),
            "message": messages,
            "refund": np.where(rng.random(ROWS) < expit(log_odds), "yes", "no"),
        }
    )
    return table.to_csv(index=False, lineterminator="\n").encode()


if __name__ == "__main__":
    Path(__file__).with_name("tickets.csv").write_bytes(simulate())
