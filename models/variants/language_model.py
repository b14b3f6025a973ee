"""ESM-2 log-probabilities and embeddings for every residue of a protein.

This is the only step that needs PyTorch and transformers (the `esm` extra).
"""

from pathlib import Path
from typing import Any

import numpy as np

from prognostica.data.errors import InputError
from prognostica.data.sources import source_path
from prognostica.models.variants.gene import Gene

MODEL = "facebook/esm2_t33_650M_UR50D"
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
WINDOW = 1022
MASK_STRIDE = 16
COMPONENTS = 128
MIDDLE_LAYER = 24


def build(gene: Gene, out: Path) -> None:
    """Write `esm2.npz`: one row per residue, and log-probability columns in AMINO_ACIDS order."""
    try:
        import torch
        from transformers import AutoModelForMaskedLM, AutoTokenizer
    except ImportError as error:
        raise InputError('This target needs the esm extra: pip install ".[esm]".') from error

    sequence = _protein_sequence(gene)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    network = AutoModelForMaskedLM.from_pretrained(MODEL).eval()
    totals: dict[str, np.ndarray] = {}
    weights = np.zeros((len(sequence), 1))
    for positions, weight in _windows(gene):
        text = "".join(sequence[position] for position in positions)
        with torch.inference_mode():
            outputs = _read_window(network, tokenizer, text, scored=weight > 0)
        weights[positions, 0] += weight
        for name, values in outputs.items():
            total = totals.setdefault(name, np.zeros((len(sequence), values.shape[1])))
            total[positions] += weight[:, None] * values
    means = {name: total / weights for name, total in totals.items()}
    arrays: dict[str, Any] = {
        name: (_compress(gene, values) if "embedding" in name else values).astype(np.float16)
        for name, values in means.items()
    }
    np.savez_compressed(out / "esm2.npz", **arrays)


def _protein_sequence(gene: Gene) -> str:
    from biotite.sequence.io import genbank

    record = genbank.GenBankFile.read(source_path(gene.transcript_file))
    (coding,) = genbank.get_annotation(record, include_only=["CDS"])
    return "".join(coding.qual["translation"].split())  # type: ignore[union-attr]


def _set_aside(gene: Gene) -> np.ndarray:
    """The zero-based residues of the longest shed domain, if the protein overflows a window.

    Leaving them out lets one window see the chains on either side, as in the active protein.
    """
    shed = [one for one in gene.domains if one.name in gene.shed_domains]
    spans = [np.arange(one.first - 1, one.last) for one in shed if gene.length > WINDOW]
    return max(spans, key=len, default=np.arange(0))


def _windows(gene: Gene) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each window's positions, with weights that fade towards a cut end."""
    if gene.length <= WINDOW:
        return [(np.arange(gene.length), np.ones(gene.length))]
    aside = _set_aside(gene)
    chain = np.setdiff1d(np.arange(gene.length), aside)
    if not (0 < len(aside) <= WINDOW <= len(chain) <= 2 * WINDOW):
        raise InputError("Three windows of the language model cannot cover this protein.")
    fading = np.minimum(np.arange(WINDOW, 0, -1), 400) / 400
    margin = (WINDOW - len(aside)) // 2
    around = np.arange(aside[0] - margin, aside[-1] + 1 + margin)
    return [
        (chain[:WINDOW], fading),
        (chain[-WINDOW:], fading[::-1]),
        (around, np.isin(around, aside).astype(float)),
    ]


def _read_window(
    network: Any, tokenizer: Any, text: str, scored: np.ndarray
) -> dict[str, np.ndarray]:
    tokens = tokenizer(text, return_tensors="pt")["input_ids"]
    columns = tokenizer.convert_tokens_to_ids(list(AMINO_ACIDS))

    def read(ids: Any) -> list[np.ndarray]:
        result = network(ids, output_hidden_states=True)
        layers = [
            result.logits[..., columns].log_softmax(-1),
            result.hidden_states[-1],
            result.hidden_states[MIDDLE_LAYER],
        ]
        return [layer[0, 1:-1].numpy() for layer in layers]

    unmasked, embedding, middle = read(tokens)
    masked, masked_embedding = np.zeros_like(unmasked), np.zeros_like(embedding)
    # Coarser masking for the shed domain saves time where no verdict is given.
    stride = MASK_STRIDE if scored.all() else MASK_STRIDE // 2
    for offset in range(stride):
        hidden = np.arange(offset, len(text), stride)
        ids = tokens.clone()
        ids[0, hidden + 1] = tokenizer.mask_token_id
        log_probabilities, last_layer, _ = read(ids)
        masked[hidden], masked_embedding[hidden] = log_probabilities[hidden], last_layer[hidden]
    return {
        "masked": masked,
        "unmasked": unmasked,
        "embedding": embedding,
        "middle_embedding": middle,
        "masked_embedding": masked_embedding,
    }


def _compress(gene: Gene, embedding: np.ndarray) -> np.ndarray:
    """Principal components, fitted outside the domain that is set aside."""
    folded = np.delete(embedding, _set_aside(gene), axis=0)
    mean, scale = folded.mean(axis=0), folded.std(axis=0)
    axes = np.linalg.svd((folded - mean) / scale, full_matrices=False).Vh[:COMPONENTS]
    return (embedding - mean) / scale @ axes.T
