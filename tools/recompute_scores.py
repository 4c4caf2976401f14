"""Compute data/mnist_five_scores.npz again, and compare it with the stored one.

python tools/recompute_scores.py OUTPUT.npz
"""

import sys

import numpy as np
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import cross_val_predict

from baserate.datasets import load_arrays

TRAINING_ROWS = 60_000


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    mnist = load_arrays("mnist")
    images, test_images = np.split(mnist["images"], [TRAINING_ROWS])
    is_five, test_is_five = np.split(mnist["labels"] == 5, [TRAINING_ROWS])
    kept = np.random.default_rng(42).choice(np.flatnonzero(is_five), 550, replace=False)
    rare = np.concatenate([np.flatnonzero(~is_five), kept])
    scores = {"train_is_five": is_five, "test_is_five": test_is_five, "rare_index": rare}
    for key, rows, weights in [
        ("train_scores", np.arange(TRAINING_ROWS), None),
        ("rare_scores", rare, None),
        ("rare_balanced_scores", rare, "balanced"),
    ]:
        model = SGDClassifier(random_state=42, class_weight=weights)
        scores[key] = cross_val_predict(
            model, images[rows], is_five[rows], cv=3, method="decision_function"
        )
    model = SGDClassifier(random_state=42).fit(images, is_five)
    scores["test_scores"] = model.decision_function(test_images)
    np.savez_compressed(sys.argv[1], allow_pickle=False, **scores)
    for key, stored in load_arrays("mnist_five_scores").items():
        print(f"{key}: {'the same' if np.allclose(stored, scores[key]) else 'differs'}")


if __name__ == "__main__":
    main()
