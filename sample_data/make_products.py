"""Simulates two shops' lists of the same made-up goods: `python sample_data/make_products.py`."""

from pathlib import Path

import numpy as np
import pandas as pd

KINDS = "kettle toaster blender lamp fan heater radio scale grinder mixer iron clock".split()
STYLES = "compact classic travel digital cordless quiet folding slim family studio".split()
COLOURS = "black white red steel blue green cream grey".split()
SYLLABLES = "al bor cen dra el fin gor hal ix jun kor lum mar nov ost pel".split()


def simulate(size: int, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Two tables of `size` records, and their matches. Three records in five are in both."""
    rng = np.random.default_rng(seed)
    shared = size * 3 // 5
    goods = _goods(2 * size - shared, rng)
    a = goods[:size].assign(id=[f"A{n}" for n in rng.permutation(size)])
    b = _retyped(goods[-size:], rng).assign(id=[f"B{n}" for n in rng.permutation(size)])
    matches = pd.DataFrame({"id_a": a["id"], "id_b": b["id"]}).dropna()
    columns = ["id", "name", "maker", "price", "released"]
    a, b = (table.sample(frac=1, random_state=rng)[columns] for table in (a, b))
    return a, b, matches


def _goods(count: int, rng: np.random.Generator) -> pd.DataFrame:
    """Goods come in families that differ only in model number and colour."""
    makers = ["".join(rng.choice(SYLLABLES, 3)).title() for _ in range(8 + count // 100)]
    rows: list[tuple[object, ...]] = []
    while len(rows) < count:
        maker, kind, style = rng.choice(makers), rng.choice(KINDS), rng.choice(STYLES)
        series, number = "".join(rng.choice(list("BDGKLMRTVX"), 2)), rng.integers(100, 990)
        price, day = rng.lognormal(3.7, 0.6), np.datetime64("2018-01-01") + rng.integers(2500)
        for sibling in range(rng.integers(1, 5)):
            name = f"{style} {kind} {series}-{number + sibling}, {rng.choice(COLOURS)}".capitalize()
            rows.append(
                (name, maker, round(price * rng.uniform(0.9, 1.1), 2), day + rng.integers(3) * 30)
            )
    order = rng.permutation(count)
    return pd.DataFrame([rows[at] for at in order], columns=["name", "maker", "price", "released"])


def _retyped(goods: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    def retype(name: str) -> str:
        words = name.replace(",", "").replace("-", rng.choice(["-", "", " "])).split()
        words = [word for word in words if rng.random() > 0.12] or words
        text = " ".join(np.roll(words, rng.integers(2)))
        slip = rng.integers(len(text))
        return text[:slip] + text[slip + 1 :] if rng.random() < 0.4 else text

    def mostly(column: pd.Series) -> pd.Series:
        return column.where(rng.random(len(column)) > 0.2)

    return goods.assign(
        name=goods["name"].map(retype),
        maker=mostly(goods["maker"].str.upper()),
        price=mostly((goods["price"] * rng.normal(1, 0.06, len(goods))).round(2)),
        released=mostly(goods["released"]),
    )


if __name__ == "__main__":
    for name, table in zip(("a", "b", "matches"), simulate(200), strict=True):
        table.to_csv(Path(__file__).with_name(f"products_{name}.csv"), index=False)
