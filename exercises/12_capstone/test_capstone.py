"""Visible checks. `answer` is your module, and each list reaches it as a NumPy array."""

from contextlib import nullcontext

import numpy as np

from baserate.checks import Table, as_array, blame, check, expect, outputs, require

MEASURES = ["accuracy", "precision", "recall", "roc_auc", "pr_auc"]


def expect_table(table, rows, digits=None):
    """`rows` is a dict from each model's name to its five measures, in the order of MEASURES."""
    if isinstance(table, dict | list):
        require(False, "expected a DataFrame", mistake="not_a_dataframe")
    require(isinstance(table, Table), "expected a DataFrame")
    names, columns = list(table.index), list(table.columns)
    wanted = f"expected the rows {list(rows)} and the columns {MEASURES}"
    require(set(names) != set(MEASURES), wanted, mistake="transposed")
    require(names != list(range(len(rows))), wanted, mistake="names_not_in_index")
    require(sorted(names) == sorted(rows), wanted)
    require(sorted(columns) == sorted(MEASURES), wanted, mistake="column_names")
    for name, values in rows.items():
        for measure, value in zip(MEASURES, values, strict=True):
            got = table[measure][names.index(name)]
            expect(got, value, f"the {measure} of {name!r}", digits=digits)


@check("compare_models", seconds=30)
def test_table(answer):
    """Each model gets a row: three measures at the threshold, and two of its ranking."""
    table = answer.compare_models([0, 1, 0, 1], {"a": np.array([0.1, 0.4, 0.45, 0.8])}, 0.5)
    expect_table(table, {"a": [3 / 4, 1, 1 / 2, 3 / 4, 5 / 6]})
    scores = {"b": np.array([5.0, 4, 3, 2, 1, -1]), "a": np.array([-2.0, 2, 0, 2, 7, 1])}
    table = answer.compare_models([False, True, False, False, True, False], scores, 2.0)
    expect_table(
        table,
        {"b": [1 / 3, 1 / 4, 1 / 2, 1 / 2, 9 / 20], "a": [5 / 6, 2 / 3, 1, 15 / 16, 5 / 6]},
    )
    table = answer.compare_models([0, 0, 1], {"never": np.zeros(3)}, 0.5)
    expect_table(table, {"never": [2 / 3, 0, 0, 1 / 2, 1 / 3]})


def split_rows(answer, y, test_fraction, seed):
    """Judge one split of rows that hold their own number, and return the test rows' numbers."""
    X = np.arange(len(y))[:, None] + np.array([0.0, 0.5])
    names = "X_train", "X_test", "y_train", "y_test"
    parts = outputs(answer.hold_out(X, y, test_fraction, seed), *names)
    mixed_up = [np.ndim(part) for part in parts] == [2, 1, 2, 1]
    require(not mixed_up, f"expected ({', '.join(names)})", mistake="outputs_in_pairs")
    X_train, X_test, y_train, y_test = map(as_array, parts, names, [2, 2, 1, 1])
    rows = np.concatenate([X_train, X_test])
    require(np.array_equal(rows[rows[:, 0].argsort()], X), "expected each row of X exactly once")
    train, test = X_train[:, 0].astype(int), X_test[:, 0].astype(int)
    together = np.array_equal(y_train, y[train]) and np.array_equal(y_test, y[test])
    require(together, "expected each row to keep its label", mistake="labels_left_behind")

    due = test_fraction * len(y)
    complaint = f"{len(test)} rows are held out; expected about {due:g}"
    swapped = abs(len(train) - due) <= 4 < abs(len(test) - due)
    require(not swapped, complaint, mistake="sides_swapped")
    require(abs(len(test) - due) <= 4.001, complaint, mistake="wrong_test_size")
    for label in (1, 0):
        got, due = np.sum(y_test == label), test_fraction * np.sum(y == label)
        complaint = f"{got} rows of class {label} are held out; expected about {due:g}"
        require(abs(got - due) <= 2.001, complaint, mistake="not_stratified")
    return set(test.tolist())


@check("hold_out", seconds=30)
def test_split(answer):
    """The test side gets its fraction of each class, and every row keeps its label."""
    y = np.repeat([0, 1], [400, 100])
    for seed, test_fraction in enumerate([0.2, 0.25, 0.4, 0.3] * 4):
        split_rows(answer, y, test_fraction, seed)


@check("hold_out")
def test_split_follows_the_seed(answer):
    """The same seed gives the same split, and another seed another one."""
    y = np.repeat([False, True], [80, 20])
    first, again, other = (split_rows(answer, y, 0.25, seed) for seed in (0, 0, 1))
    require(first == again, "expected seed 0 to give the same split twice", mistake="unseeded")
    require(first != other, "expected seeds 0 and 1 to differ", mistake="seed_ignored")


def emails(rng, columns, contrast, *sizes):
    """An `(X, y)` of constructed word frequencies for each `(good, spam)` pair of sizes.

    Five words are `contrast` times as common in spam, five in good mail, and the rest are noise.
    """
    rates = np.tile(rng.uniform(0.6, 1, columns), (2, 1))
    rates[[0, 1] * 5, rng.choice(columns, 10, replace=False)] *= contrast
    sets = []
    for size in sizes:
        y = rng.permutation(np.repeat([0, 1], size))
        sets.append(
            ((rng.poisson(rates[y]) * rng.uniform(0.5, 1.5, (len(y), columns))).round(1), y)
        )
    return sets


def flags(model, X):
    flagged = as_array(model.predict(X), "the predictions")
    require(len(flagged) == len(X), f"expected {len(X)} predictions, one for each row")
    if flagged.dtype.kind == "f":
        require((flagged % 1 == 0).all(), "expected 0s and 1s", mistake="scores_not_flags")
    require(np.isin(flagged, [0, 1]).all(), "expected booleans, or 0s and 1s")
    return flagged == 1


def judge_weights(answer):
    model = answer.make_model()
    require(model is not None, "expected a model")
    with blame(TypeError, "class_not_instance"):
        settings = [(name.split("__")[-1], value) for name, value in model.get_params().items()]
    favoured = False
    for name, value in settings:
        if name == "class_weight" and isinstance(value, dict):
            lead = value.get(1, 1) - value.get(0, 1)
            require(lead >= 0, f"its class_weight is {value}", mistake="weights_backwards")
            favoured |= lead > 0
        elif name == "class_weight":
            favoured |= value in ("balanced", "balanced_subsample")
        elif name in ("priors", "class_prior") and value is not None:
            favoured |= value[1] >= value[0]
        elif name == "fit_prior":
            favoured |= not value
    require(favoured, "expected class weights that favour spam", mistake="no_weights")


def judge_learning(answer, train, new):
    model = answer.make_model()
    model.fit(*train)
    X, y = new
    flagged = flags(model, X)
    caught, alarms = flagged[y == 1].mean(), flagged[y == 0].mean()
    require(caught - alarms >= 0.3, f"{described(caught, alarms)}; expected far more of the spam")


def described(caught, alarms):
    return f"on new rows it flags {caught:.0%} of the spam and {alarms:.0%} of the good mail"


@check("make_model", seconds=30)
def test_model_is_weighted(answer):
    """The model's class weights, or priors, favour spam."""
    judge_weights(answer)


@check("make_model", seconds=30)
def test_model_is_new(answer):
    """Each call gives a new model."""
    is_new = answer.make_model() != answer.make_model()
    require(is_new, "expected a new model each time", mistake="shared_model")


@check("make_model", seconds=30)
def test_model_learns(answer):
    """Once fitted, it tells obvious spam from good mail."""
    settings = [name.split("__")[-1] for name in answer.make_model().get_params()]
    scaler_first = "with_mean" in settings and "func" in settings[settings.index("with_mean") :]
    with blame(ValueError, "scaler_before_logarithm") if scaler_first else nullcontext():
        judge_learning(answer, *emails(np.random.default_rng(0), 20, 5, (300, 60), (200, 200)))


@check("threshold_for_recall", seconds=30)
def test_threshold(answer):
    """It is the highest score that, as a threshold, catches at least the target share of spam."""
    threshold = answer.threshold_for_recall
    expect(threshold([1, 0, 1, 1], [0.9, 0.7, 0.6, 0.2], 0.5), 0.6)
    expect(threshold([1, 1, 0, 0], [0.4, 0.8, 0.6, 0.1], 0.5), 0.8)
    expect(threshold([1, 1, 0, 0], [0.4, 0.8, 0.6, 0.1], 1.0), 0.4)
    expect(threshold([1, 1, 1, 1, 1, 0], [3.0, 9.0, -2.0, 5.0, 7.0, 8.0], 0.25), 7.0)
    expect(threshold([True, True, False, True, True], [6.0, 6.0, 4.0, 6.0, -1.0], 0.75), 6.0)
    expect(threshold([True, False, True, True], [-5.0, -9.0, -1.0, -3.0], 0.875), -5.0)


def fitted(answer, target, train):
    detector = answer.SpamDetector(target)
    detector.fit(*train)
    return detector


def rates(detector, new):
    """The shares of the spam and of the good mail that are flagged."""
    X, y = new
    flagged = flags(detector, X)
    return flagged[y == 1].mean(), flagged[y == 0].mean()


def require_recall(detector, train, new, target, bar):
    caught, alarms = rates(detector, new)
    if caught < bar:
        known = rates(detector, train)[0]
        complaint = (
            f"it flags {known:.0%} of the spam that it was trained on; {described(caught, alarms)}"
            f"\nexpected about {target:.0%} of the new spam, and at least {bar:.0%}"
        )
        # Equal scores can carry the recall on the training rows some way past the target.
        meets_it = -0.04 < known - target < 0.08
        require(False, complaint, mistake="training_scores" if meets_it else None)


def judge_targets(answer, train, new):
    strict, keen = fitted(answer, 0.45, train), fitted(answer, 0.9, train)
    (low, low_alarms), (high, high_alarms) = rates(strict, new), rates(keen, new)
    seen = (
        f"with target 0.45, {described(low, low_alarms)}\n"
        f"with target 0.9, {described(high, high_alarms)}\nexpected "
    )

    def require_of_strict(holds, complaint, mistake=None):
        if not holds:
            # A failure is shown with the latest call, so make that the one at fault.
            rates(strict, new)
            require(False, seen + complaint, mistake=mistake)

    require(high_alarms <= high + 0.2, f"{seen}more spam than good mail", mistake="flags_good_mail")
    require_of_strict(low_alarms <= low + 0.2, "more spam than good mail", "flags_good_mail")
    same = (low, low_alarms) == (high, high_alarms)
    require(not same, f"{seen}the target to matter", mistake="target_ignored")
    require(low < high + 0.2, f"{seen}more spam for the higher target", mistake="target_backwards")
    mistake = "nothing_or_everything" if low_alarms == 0 and high_alarms > 0.95 else "flags_nothing"
    require_of_strict(low > 0, "about 45% of the spam with target 0.45", mistake)
    require(high_alarms <= 0.8, f"{seen}at most 80% of the good mail", mistake="flags_everything")
    mistake = "target_barely_matters" if high - low < 0.15 else None
    require_of_strict(low <= 0.7, "at most 70% of the spam with target 0.45", mistake)
    require_of_strict(low_alarms <= 0.2, "at most 20% of the good mail with target 0.45")
    require_recall(keen, train, new, 0.9, 0.72)


@check("SpamDetector", seconds=60)
def test_detector_is_an_estimator(answer):
    """fit returns self, and a row's verdict does not depend on which other rows come with it."""
    train, (X, y) = emails(np.random.default_rng(3), 20, 2.2, (200, 60), (300, 300))
    detector = answer.SpamDetector(0.7)
    require(detector.fit(*train) == detector, "expected self", mistake="fit_not_self")
    changed = np.mean(flags(detector, X)[y == 1] != flags(detector, X[y == 1]))
    complaint = f"{changed:.0%} of the spam gets another verdict when no good mail comes with it"
    require(changed <= 0.02, complaint, mistake="depends_on_other_rows")


@check("SpamDetector", seconds=60)
def test_detector_follows_the_target(answer):
    """On new rows it catches about the target share of the spam, within the bars."""
    judge_targets(answer, *emails(np.random.default_rng(1), 20, 2.2, (1000, 200), (500, 500)))


@check("SpamDetector", seconds=60)
def test_detector_that_can_memorise(answer):
    """It catches new spam even when there are so many columns that a model can memorise."""
    train, new = emails(np.random.default_rng(2), 200, 1.7, (170, 70), (100, 300))
    require_recall(fitted(answer, 0.9, train), train, new, 0.9, 0.5)
