import numpy as np

from baserate.authoring.mistakes import Mistake

CURVE, AREA = "precision_recall_curve", "average_precision"
ORDER = "np.argsort(scores)[::-1]"
ENDS = "np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))"
RETURN_CURVE = "return precision, recall, ranked[ends]"
USE_CURVE = "precision, recall, _ = precision_recall_curve(y_true, scores)"
GAINED = "np.diff(recall, prepend=0)"
SUM = "np.sum(precision * gained)"

# A stable sort makes a wrong answer give the same results on every machine.
LAST_FIRST = "np.argsort(scores, kind='stable')[::-1]"
FIRST_FIRST = "np.argsort(-scores, kind='stable')"
POSITIVES_FIRST = "np.lexsort((y_true, scores))[::-1]"
TIES = (
    "Two rows share a score, and no threshold can split them. "
    "Take one step per distinct score, not one per row."
)
UNSORTED = "The rows are taken in the order given. Rank them by score first, highest first."
ASCENDING = (
    "The rows are ranked from the lowest score up, so the least likely are flagged first. "
    "Sorting goes upwards unless you turn it round."
)
NO_POSITIVES = "With no positive row, recall is 0/0. Look for that case first and raise ValueError."


def own_curve(order, ends=ENDS):
    """An average_precision that ranks the rows itself, and does not call the learner's curve."""
    return {
        USE_CURVE: f"""order = {order}
    ranked, found = scores[order], np.cumsum(y_true[order])
    ends = {ends}
    if found[-1] == 0:
        raise ValueError
    precision, recall = found[ends] / (ends + 1), found[ends] / found[-1]"""
    }


MISTAKES = [
    Mistake(
        "chance_level",
        "always_half",
        {"np.mean(y_true)": "0.5"},
        "0.5 is the chance level of ROC AUC. For precision it depends on how common positives are.",
    ),
    Mistake(
        "chance_level",
        "count_not_share",
        lambda y_true: float(np.sum(y_true)),
        "This is the number of positives. A precision is a share, between 0 and 1.",
    ),
    Mistake(
        "chance_level",
        "odds",
        lambda y_true: float(np.sum(y_true) / np.sum(y_true == 0)),
        "This is positives per negative, which is the odds. A share is out of all the rows.",
    ),
    Mistake("chance_level", "complement", lambda y_true: float(1 - np.mean(y_true))),
    Mistake("chance_level", "percent", lambda y_true: float(100 * np.mean(y_true))),
    Mistake("chance_level", "returns_none", {"return float(np.mean": "print(np.mean"}),
    Mistake(CURVE, "ties_not_grouped", {ORDER: LAST_FIRST, ENDS: "np.arange(len(ranked))"}, TIES),
    Mistake(CURVE, "ties_not_grouped", {ORDER: FIRST_FIRST, ENDS: "np.arange(len(ranked))"}),
    Mistake(CURVE, "ties_not_grouped", {ORDER: POSITIVES_FIRST, ENDS: "np.arange(len(ranked))"}),
    *(
        Mistake(
            CURVE,
            "first_row_of_tie",
            {ORDER: order, "ranked[1:] != ranked[:-1], True": "True, ranked[1:] != ranked[:-1]"},
            "Each point is taken at the first row of a tie. "
            "A threshold flags every row with that score, so count up to the last.",
        )
        for order in (LAST_FIRST, FIRST_FIRST)
    ),
    Mistake(CURVE, "never_sorted", {ORDER: "np.arange(len(scores))"}, UNSORTED),
    Mistake(CURVE, "sorted_ascending", {ORDER: "np.argsort(scores)"}, ASCENDING),
    Mistake(
        CURVE,
        "labels_left_behind",
        {"y_true[order]": "y_true"},
        "The scores are sorted but the labels stayed where they were. Move both by the same order.",
    ),
    Mistake(
        CURVE,
        "strictly_above",
        {
            "precision = found[ends] / (ends + 1)": "above = np.append(0, ends[:-1] + 1)\n"
            "    found[ends] = np.append(0, found[ends][:-1])\n"
            "    precision = found[ends] / np.maximum(above, 1)"
        },
        "A row whose score equals the threshold is left out. It must be flagged too. Look at your "
        "`>`.",
    ),
    Mistake(
        CURVE,
        "recall_over_all_rows",
        {"found[ends] / positives": "found[ends] / len(y_true)"},
        "Recall is divided by all the rows. It is a share of the positives, and so ends at 1.",
    ),
    Mistake(
        CURVE,
        "extra_start_point",
        {
            RETURN_CURVE: "return np.append(1, precision), np.append(0, recall), "
            "np.append(np.inf, ranked[ends])"
        },
        "There is an extra point at recall 0. No row is flagged there, so it has no precision: "
        "start at the highest score.",
    ),
    Mistake(
        CURVE,
        "scikit_learn_layout",
        {
            RETURN_CURVE: "return np.append(precision[::-1], 1), np.append(recall[::-1], 0), "
            "ranked[ends][::-1]"
        },
        "This is scikit-learn's layout: lowest threshold first, and an extra last point. "
        "Here the thresholds descend and the three lengths are equal.",
    ),
    Mistake(
        CURVE,
        "last_point_dropped",
        {ENDS: "np.flatnonzero(ranked[1:] != ranked[:-1])"},
        "The lowest score is missing. It has no next score to differ from, but it is a threshold.",
    ),
    Mistake(CURVE, "no_positives", {"if positives == 0:": "if False:"}, NO_POSITIVES),
    Mistake(CURVE, "swapped_outputs", {RETURN_CURVE: "return recall, precision, ranked[ends]"}),
    Mistake(
        CURVE,
        "reversed",
        {RETURN_CURVE: "return precision[::-1], recall[::-1], ranked[ends][::-1]"},
    ),
    Mistake(
        CURVE,
        "changed_arguments",
        {"ranked = scores[order]": "scores.sort()\n    ranked = scores[::-1]"},
    ),
    Mistake(AREA, "ties_not_grouped", own_curve(LAST_FIRST, "np.arange(len(ranked))"), TIES),
    Mistake(AREA, "ties_not_grouped", own_curve(FIRST_FIRST, "np.arange(len(ranked))")),
    Mistake(AREA, "ties_not_grouped", own_curve(POSITIVES_FIRST, "np.arange(len(ranked))")),
    Mistake(AREA, "never_sorted", own_curve("np.arange(len(scores))"), UNSORTED),
    Mistake(AREA, "never_sorted", own_curve("np.arange(len(scores))", "order")),
    Mistake(AREA, "sorted_ascending", own_curve("np.argsort(scores)"), ASCENDING),
    Mistake(
        AREA,
        "trapezoid",
        {SUM: "np.sum((precision + np.append(1, precision[:-1])) / 2 * gained)"},
        "This joins the points with slanted lines (the trapezoid rule). Precision does not move "
        "in a straight line between thresholds, so each step is a rectangle.",
    ),
    Mistake(AREA, "trapezoid", {SUM: "np.sum((precision[1:] + precision[:-1]) / 2 * gained[1:])"}),
    Mistake(
        AREA,
        "interpolated",
        {SUM: "np.sum(np.maximum.accumulate(precision[::-1])[::-1] * gained)"},
        "Each precision is replaced by the best one further along, as object-detection benchmarks "
        "do. Use the precision at the point itself.",
    ),
    Mistake(
        AREA,
        "first_step_dropped",
        {SUM: "np.sum(precision[1:] * np.diff(recall))"},
        "The first step is missing. Recall starts from 0, so the first point gains recall too.",
    ),
    Mistake(
        AREA,
        "previous_precision",
        {SUM: "np.sum(np.append(1, precision[:-1]) * gained)"},
        "Each step uses the precision of the point before it. "
        "Use that of the point which gains the recall.",
    ),
    Mistake(AREA, "previous_precision", {SUM: "np.sum(precision[:-1] * np.diff(recall))"}),
    Mistake(
        AREA,
        "plain_mean",
        {SUM: "np.mean(precision)"},
        "This is the plain mean of the precisions. "
        "Weigh each by the recall it adds: a point that finds no new positive counts for nothing.",
    ),
    Mistake(
        AREA,
        "recall_not_gain",
        {GAINED: "recall"},
        "Each precision is multiplied by the whole recall so far. Use only what that point adds.",
    ),
    Mistake(
        AREA,
        "no_positives",
        {USE_CURVE: f"if not y_true.any():\n        return 0.0\n    {USE_CURVE}"},
        NO_POSITIVES,
    ),
    Mistake(AREA, "wrong_sign", {GAINED: "-" + GAINED}),
    Mistake(AREA, "rounded", {SUM: f"round({SUM}, 3)"}),
]
