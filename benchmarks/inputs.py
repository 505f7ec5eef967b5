"""Made-up data for the benchmarks, the same on every run."""

import numpy as np
import pandas as pd


def tilted_zipf(rng, classes, size, tilt):
    """A distribution over `size` things for each class."""
    weights = np.exp(tilt * rng.standard_normal((classes, size))) / np.arange(1, size + 1)
    return weights / weights.sum(axis=1, keepdims=True)


def draw(rng, table, given):
    """One thing from the row of `table` that each entry of `given` names."""
    ends = (table.cumsum(axis=1) + np.arange(len(table))[:, None]).ravel()
    return np.searchsorted(ends, given + rng.random(len(given))) % table.shape[1]


def documents(count):
    """About 100 words each, on 5 topics, over 30,000 words."""
    rng = np.random.default_rng(0)
    topics, lengths = rng.integers(5, size=count), rng.integers(20, 181, count)
    words = np.char.add("w", draw(rng, tilted_zipf(rng, 5, 30_000, 0.35), topics.repeat(lengths)).astype(str)).tolist()
    texts = [" ".join(words[end - length : end]) for end, length in zip(lengths.cumsum(), lengths, strict=True)]
    return pd.DataFrame({"text": texts, "label": [f"topic{topic}" for topic in topics]})


def tokens(count):
    """A Markov chain of 17 tags over 8,000 words, with what a tagger would know of each token."""
    rng = np.random.default_rng(1)
    moves, emissions = tilted_zipf(rng, 17, 17, 1), tilted_zipf(rng, 17, 8000, 1.9)
    choices, chain = [draw(rng, moves, np.full(count, tag)) for tag in range(17)], [0]
    for step in range(count - 1):
        chain.append(choices[chain[-1]][step])
    tags = np.array(chain)
    words, likeliest = draw(rng, emissions, tags), emissions.argmax(axis=0)
    columns = {"word": words, "before": np.roll(words, 1), "after": np.roll(words, -1)}
    for name, size, tilt in (("suffix", 1700, 2), ("prefix", 700, 0.7), ("shape", 12, 1)):
        columns[name] = draw(rng, tilted_zipf(rng, 17, size, tilt), likeliest)[words]
    columns |= {"tag": np.roll(tags, 1), "tags": np.roll(tags, 1) + 17 * np.roll(tags, 2), "label": tags}
    return "v" + pd.DataFrame(columns).astype(str)


def write_split(frame, name, train_rows, folder):
    frame[:train_rows].to_csv(folder / f"{name}_train.csv", index=False)
    frame[train_rows:].to_csv(folder / f"{name}_test.csv", index=False)


def write_classifier_files(folder):
    write_split(documents(25_000), "documents", 20_000, folder)
    write_split(tokens(60_000), "tokens", 50_000, folder)


def write_everyday_files(folder):
    """Eight inputs with a number and with a label, and 20,000 small groups."""
    rng = np.random.default_rng(4)
    frame = pd.DataFrame(rng.standard_normal((12_000, 8)).round(4), columns=list("abcdefgh"))
    score = frame @ np.linspace(-0.7, 0.7, 8)
    write_split(frame.assign(y=rng.normal(score).round(4)), "numbers", 10_000, folder)
    write_split(frame.assign(y=(rng.logistic(score) > 0).astype(int)), "labels", 10_000, folder)
    trials = rng.integers(5, 200, 20_000)
    events = rng.binomial(trials, rng.beta(3, 17, len(trials)))
    pd.DataFrame({"events": events, "trials": trials}).to_csv(folder / "groups.csv", index=False)


def write_table(path, rows):
    rng = np.random.default_rng(2)
    columns = {
        "id": np.arange(rows),
        "won": rng.choice(["yes", "no"], rows),
        "town": rng.choice([f"town {i}" for i in range(50)], rows),
        "amount": rng.normal(100, 15, rows).round(3),
    }
    frame = pd.DataFrame(columns)
    frame.to_excel(path, index=False) if path.suffix == ".xlsx" else frame.to_csv(path, index=False)


def write_text(path, words):
    rng = np.random.default_rng(3)
    vocabulary = np.array([f"w{i}" + ",."[i % 2] * (i % 7 == 0) for i in range(200_000)], object)
    path.write_text(" ".join(vocabulary[draw(rng, tilted_zipf(rng, 1, len(vocabulary), 0), np.zeros(words))]))


def write_treebank(path, words):
    rows = enumerate(tokens(words)[["word", "label"]].itertuples(index=False))
    path.write_text(
        "".join(f"{i % 20 + 1}\t{word}\t_\t{tag}" + "\t_" * 6 + "\n" * (1 + (i % 20 == 19)) for i, (word, tag) in rows)
    )


def write_customers(path, rows):
    """A column for each kind of study of one's own table."""
    rng = np.random.default_rng(5)
    frame = pd.DataFrame(rng.standard_normal((rows, 5)).round(3), columns=list("abcde"))
    shop = rng.integers(max(rows // 50, 3), size=rows)
    score = frame @ np.linspace(-1, 1, 5)
    months, followed, visits = rng.weibull(1.5, rows) * 20, rng.uniform(5, 40, rows), rng.integers(1, 60, rows)
    frame.assign(
        region=rng.choice(list("NESW"), rows),
        shop=np.char.add("shop ", shop.astype(str)),
        page=rng.choice(["old", "new"], rows),
        bought=np.where(rng.logistic(score) > 1, "yes", "no"),
        chance=(1 / (1 + np.exp(-score))).round(4),
        plan=np.array(["free", "basic", "full"])[np.digitize(rng.logistic(score), [-1, 1])],
        spent=rng.lognormal(3 + score / 3 + np.sin(shop) / 4, 0.5).round(2),
        visits=visits,
        orders=rng.binomial(visits, rng.beta(2, 9, rows)),
        months=np.minimum(months, followed).round(1) + 0.1,
        left=(months < followed).astype(int),
    ).to_csv(path, index=False)
