"""Huffman codes."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from riskcurve.errors import InputError
from riskcurve.numerics.special import TIE
from riskcurve.types import Array

Symbol = TypeVar("Symbol", bound=Hashable)


def code_lengths(weights: Array) -> Array:
    """Return the length of each symbol's codeword, for each row of weights. A lone symbol takes one bit.

    No new node can weigh less than the two lightest together, so each round merges all below that.
    """
    size = weights.shape[-1]
    nodes = np.nan_to_num(weights.reshape(-1, size).astype(float))
    rounds = []
    while nodes.shape[1] > 1:
        order = np.argsort(nodes, axis=1, kind="stable")
        nodes = np.take_along_axis(nodes, order, axis=1)
        light = (nodes <= nodes[:, :1] + nodes[:, 1:2]) & np.isfinite(nodes)
        pairs = light.sum(axis=1, keepdims=True) // 2
        slots = np.arange(nodes.shape[1])
        merged = slots < 2 * pairs
        parents = np.where(merged, slots // 2, slots - pairs)
        width = nodes.shape[1] - int(pairs.min())
        flat = (parents + width * np.arange(len(nodes))[:, None]).ravel()
        sums = np.bincount(flat, nodes.ravel(), len(nodes) * width).reshape(-1, width)
        nodes = np.where(np.arange(width) < len(slots) - pairs, sums, np.inf)
        nodes = nodes[:, : int(np.isfinite(nodes).sum(axis=1).max())]
        rounds.append((order, np.minimum(parents, nodes.shape[1] - 1), merged))
    depths = np.zeros(nodes.shape, int)
    for order, parents, merged in reversed(rounds):
        sorted_depths = np.take_along_axis(depths, parents, axis=1) + merged
        depths = np.empty_like(sorted_depths)
        np.put_along_axis(depths, order, sorted_depths, axis=1)
    return np.maximum(depths, 1).reshape(weights.shape)


def shared_code_lengths(weights: Array) -> Array:
    """Return `code_lengths`, with the lengths of symbols of equal weight shared evenly among them."""
    order = np.argsort(weights, axis=-1)
    rising = np.take_along_axis(weights, order, axis=-1)
    groups = (~(np.diff(rising, prepend=-1, axis=-1) <= TIE * rising)).ravel().cumsum() - 1
    means = np.bincount(groups, code_lengths(rising).ravel()) / np.bincount(groups)
    lengths = np.empty(weights.shape)
    np.put_along_axis(lengths, order, means[groups].reshape(weights.shape), axis=-1)
    return np.where(np.isnan(weights), np.nan, lengths)


@dataclass(frozen=True)
class HuffmanCode(Generic[Symbol]):
    """A canonical Huffman code gives every symbol a codeword, also a symbol of weight 0."""

    codewords: dict[Symbol, str]

    @classmethod
    def from_weights(cls, weights: Mapping[Symbol, float]) -> "HuffmanCode[Symbol]":
        """Build the code with the least mean length for symbols of these weights."""
        values = np.array(list(weights.values()), float)
        if not len(values) or not (np.isfinite(values) & (values >= 0)).all():
            raise InputError("A code needs at least one symbol, and finite weights of 0 or more.")
        lengths = dict(zip(weights, code_lengths(values).tolist(), strict=True))
        codewords, word, previous = {}, 0, 0
        for symbol in sorted(lengths, key=lambda symbol: (lengths[symbol], -weights[symbol])):
            word <<= lengths[symbol] - previous
            codewords[symbol] = f"{word:0{lengths[symbol]}b}"
            word, previous = word + 1, lengths[symbol]
        return cls(codewords)

    @classmethod
    def from_message(cls, message: Iterable[Symbol]) -> "HuffmanCode[Symbol]":
        """Build the code from how often each symbol occurs in a message."""
        return cls.from_weights(Counter(message))

    def encode(self, message: Iterable[Symbol]) -> str:
        """Return the message as a string of 0s and 1s."""
        try:
            return "".join(self.codewords[symbol] for symbol in message)
        except KeyError as unknown:
            raise InputError(f"The code has no symbol {unknown}.") from None

    def decode(self, bits: str) -> list[Symbol]:
        """Return the symbols that a string of 0s and 1s stands for."""
        symbols = {word: symbol for symbol, word in self.codewords.items()}
        longest = max(map(len, symbols))
        message, word = [], ""
        for bit in bits:
            word += bit
            if word in symbols:
                message.append(symbols[word])
                word = ""
            elif len(word) >= longest:
                break
        if word:
            raise InputError(f"After {len(message)} symbols, the bits {word} are no codeword.")
        return message
