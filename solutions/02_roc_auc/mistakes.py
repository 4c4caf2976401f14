import numpy as np

from baserate.authoring.mistakes import Mistake

CURVE, AREA = "roc_curve", "roc_auc"
ORDER = "np.argsort(scores)[::-1]"
ENDS = "np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))"
EVERY_ROW = "np.arange(len(ranked))"
RATES = "fp / fp[-1], tp / tp[-1]"
RETURN_CURVE = "return np.append(0, fpr), np.append(0, tpr), np.append(np.inf, ranked[ends])"
USE_CURVE = "fpr, tpr, _ = roc_curve(y_true, scores)"
HEIGHTS = "(tpr[:-1] + tpr[1:]) / 2"
SUM = "np.sum(np.diff(fpr) * heights)"

# A stable sort makes a wrong answer give the same results on every machine.
LAST_FIRST = "np.argsort(scores, kind='stable')[::-1]"
FIRST_FIRST = "np.argsort(-scores, kind='stable')"
POSITIVES_FIRST = "np.lexsort((y_true, scores))[::-1]"
NEGATIVES_FIRST = "np.lexsort((y_true, -scores))"
# NumPy's default sort is not stable: it may order a tie one way in one array, and not in the next.
TIE_ORDERS = [
    LAST_FIRST,
    FIRST_FIRST,
    f"({LAST_FIRST} if len(scores) == 2 else {FIRST_FIRST})",
    f"({FIRST_FIRST} if len(scores) == 2 else {LAST_FIRST})",
]
UNSORTED = "The rows are taken in the order given. Rank them by score first, highest first."
SPLIT = (
    "Among rows that share a score, the %s ones are flagged first, but no threshold can split "
    "them. Make one point per distinct score, not one per row."
)
GRID = (
    "The results are those of a fixed grid of thresholds between 0 and 1. "
    "Scores can have any size and lie very close together, so use the scores themselves."
)
GRIDS = [f"np.linspace(1, 0, {points})" for points in (11, 100, 101, 1000, 1001)]


def recounted(thresholds, compare=">="):
    """Code for a curve that is counted afresh at each threshold."""
    side = "left" if compare == ">=" else "right"
    return f"""thresholds = {thresholds}
    groups = np.sort(scores[y_true == 0]), np.sort(scores[y_true == 1])
    fpr, tpr = (1 - np.searchsorted(g, thresholds, '{side}') / len(g) for g in groups)"""


def curve_by(code):
    return {RETURN_CURVE: f"{code}\n    return fpr, tpr, thresholds"}


def one_step_per_row(order):
    """A roc_auc that ranks the rows itself, and does not call the learner's curve."""
    return {
        USE_CURVE: f"""labels = y_true[{order}]
    fpr = np.append(0, np.cumsum(labels == 0)) / np.sum(labels == 0)
    tpr = np.append(0, np.cumsum(labels == 1)) / np.sum(labels == 1)"""
    }


def ties_no_credit(y_true, scores):
    high, low = scores[y_true == 1], np.sort(scores[y_true == 0])
    return np.searchsorted(low, high).mean() / len(low)


def ties_full_credit(y_true, scores):
    high, low = scores[y_true == 1], np.sort(scores[y_true == 0])
    return np.searchsorted(low, high, "right").mean() / len(low)


def pairs_not_share(y_true, scores):
    high, low = scores[y_true == 1], np.sort(scores[y_true == 0])
    wins, wins_or_ties = np.searchsorted(low, high), np.searchsorted(low, high, "right")
    return (wins + wins_or_ties).sum() / 2


MISTAKES = [
    Mistake(
        CURVE,
        "ties_not_grouped",
        {ORDER: LAST_FIRST, ENDS: EVERY_ROW},
        "Two rows share a score, and no threshold can split them. "
        "Make one point per distinct score, not one per row.",
    ),
    *(Mistake(CURVE, "ties_not_grouped", {ORDER: o, ENDS: EVERY_ROW}) for o in TIE_ORDERS[1:]),
    Mistake(CURVE, "ties_no_credit", {ORDER: NEGATIVES_FIRST, ENDS: EVERY_ROW}, SPLIT % "negative"),
    Mistake(
        CURVE, "ties_full_credit", {ORDER: POSITIVES_FIRST, ENDS: EVERY_ROW}, SPLIT % "positive"
    ),
    Mistake(
        CURVE,
        "repeated_thresholds",
        curve_by(recounted("np.append(np.inf, np.sort(scores)[::-1])")),
        "A score that occurs twice gives the same point twice. Use each distinct score once.",
    ),
    *(
        Mistake(
            CURVE,
            "first_row_of_tie",
            {
                ORDER: order,
                "ranked[1:] != ranked[:-1], True": "True, ranked[1:] != ranked[:-1]",
                RATES: "fp / np.sum(y_true == 0), tp / np.sum(y_true)",
            },
            "Each point is taken at the first row of a tie. "
            "A threshold flags every row with that score, so count up to the last.",
        )
        for order in TIE_ORDERS
    ),
    Mistake(CURVE, "never_sorted", {ORDER: "np.arange(len(scores))"}, UNSORTED),
    Mistake(
        CURVE,
        "sorted_ascending",
        {ORDER: "np.argsort(scores)"},
        "The rows are ranked from the lowest score up, so the least likely are flagged first. "
        "Sorting goes upwards unless you turn it round.",
    ),
    Mistake(
        CURVE,
        "thresholds_ascending",
        curve_by(recounted("np.append(np.inf, np.unique(scores))")),
        "Each point is right, but after infinity the thresholds rise. "
        "List them from the highest down; np.unique and sorted go upwards.",
    ),
    Mistake(
        CURVE,
        "labels_left_behind",
        {"y_true[order]": "y_true"},
        "The scores are sorted but the labels stayed where they were. Move both by the same order.",
    ),
    Mistake(
        CURVE,
        "strictly_above",
        curve_by(recounted("np.append(np.inf, ranked[ends])", ">")),
        "A row whose score equals the threshold is left out, so the curve never reaches (1, 1). "
        "It must be flagged too. Look at your `>`.",
    ),
    Mistake(
        CURVE,
        "origin_missing",
        {RETURN_CURVE: "return fpr, tpr, ranked[ends]"},
        "The first point is missing. The curve starts at (0, 0), "
        "where the threshold is infinity and nothing is flagged.",
    ),
    Mistake(
        CURVE,
        "infinity_missing",
        {"np.append(np.inf, ranked[ends])": "ranked[ends]"},
        "The rates are right, but there is one threshold too few. "
        "The point (0, 0) has a threshold as well: infinity.",
    ),
    *(
        Mistake(
            CURVE,
            "list_plus_array",
            {RETURN_CURVE: f"return {rates}, [np.inf] + ranked[ends]"},
            "Every threshold is infinity, as after `[np.inf] + array`. With an array, `+` adds to "
            "each item and does not join: see np.append or np.concatenate.",
        )
        for rates in ("np.append(0, fpr), np.append(0, tpr)", "[0] + fpr, [0] + tpr")
    ),
    *(
        Mistake(
            CURVE,
            "finite_first_threshold",
            {"np.append(np.inf, ranked[ends])": f"np.append({first}, ranked[ends])"},
            "The rates are right, but the first threshold is an ordinary number. "
            "Make it np.inf, which no score can reach.",
        )
        for first in ("ranked[0] + 1", "ranked[0]", "1", "0")
    ),
    Mistake(
        CURVE,
        "last_point_dropped",
        {RETURN_CURVE: RETURN_CURVE.replace("pr)", "pr[:-1])").replace("[ends]", "[ends[:-1]]")},
        "The lowest score is missing. It has no next score to differ from, but it is a threshold.",
    ),
    Mistake(
        CURVE,
        "extra_end_point",
        curve_by(recounted("np.r_[np.inf, ranked[ends], -np.inf]")),
        "The point (1, 1) comes twice. The lowest score already flags every row, so stop there.",
    ),
    Mistake(
        CURVE,
        "counts_not_rates",
        {RATES: "fp, tp"},
        "These are the numbers of false alarms and of hits. A rate is a share of its own class.",
    ),
    Mistake(
        CURVE,
        "out_of_all_rows",
        {RATES: "fp / len(y_true), tp / len(y_true)"},
        "The counts are divided by all the rows. Each rate is out of its own class, "
        "and so ends at 1.",
    ),
    Mistake(
        CURVE,
        "denominators_swapped",
        {RATES: "fp / tp[-1], tp / fp[-1]"},
        "Each count is divided by the size of the other class. "
        "False alarms are a share of the negatives, and hits of the positives.",
    ),
    Mistake(
        CURVE,
        "out_of_flagged_rows",
        {RATES: "fp / (fp + tp), tp / tp[-1]"},
        "fpr is the share of alarms that are false, or 1 - precision. "
        "It should be out of all the negative rows, flagged or not.",
    ),
    Mistake(
        CURVE,
        "tilde_on_integers",
        {"np.logical_not(labels)": "~labels"},
        "fpr is what comes of turning the labels 0 and 1 into -1 and -2. That is what `~` does to "
        "integers: it means 'not' only for booleans.",
    ),
    Mistake(
        CURVE,
        "close_scores_merged",
        {"ranked[1:] != ranked[:-1]": "~np.isclose(ranked[1:], ranked[:-1])"},
        "Scores that are close but different are treated as a tie. "
        "Compare them exactly, without rounding or a tolerance.",
    ),
    Mistake(CURVE, "fixed_grid", curve_by(recounted(GRIDS[0])), GRID),
    Mistake(CURVE, "fixed_grid", curve_by(recounted(GRIDS[1]))),
    Mistake(CURVE, "fixed_grid", curve_by(recounted(GRIDS[2]))),
    Mistake(
        CURVE,
        "axes_swapped",
        {"np.append(0, fpr), np.append(0, tpr)": "np.append(0, tpr), np.append(0, fpr)"},
        "fpr and tpr have changed places. The false positive rate, for the x axis, comes first.",
    ),
    Mistake(
        CURVE,
        "changed_arguments",
        {RETURN_CURVE: f"scores.sort()\n    {RETURN_CURVE}"},
    ),
    Mistake(
        AREA,
        "ties_not_grouped",
        one_step_per_row(LAST_FIRST),
        "When a positive and a negative share a score, the result depends on which comes first. "
        "Such a pair always counts as half.",
    ),
    *(Mistake(AREA, "ties_not_grouped", one_step_per_row(order)) for order in TIE_ORDERS[1:]),
    Mistake(
        AREA,
        "ties_no_credit",
        {HEIGHTS: "tpr[:-1]"},
        "A positive and a negative with the same score earn nothing here, and should earn half. "
        "On the curve a tie is a slanted line, and the triangle under it counts.",
    ),
    Mistake(AREA, "ties_no_credit", ties_no_credit),
    Mistake(
        AREA,
        "ties_full_credit",
        {HEIGHTS: "tpr[1:]"},
        "A positive and a negative with the same score count as a win here, and should earn half. "
        "On the curve a tie is a slanted line, not a full step.",
    ),
    Mistake(AREA, "ties_full_credit", ties_full_credit),
    Mistake(AREA, "never_sorted", one_step_per_row("np.arange(len(scores))"), UNSORTED),
    *(Mistake(AREA, "fixed_grid", {USE_CURVE: recounted(grid)}, GRID) for grid in GRIDS),
    Mistake(
        AREA,
        "fixed_grid",
        {USE_CURVE: recounted(f"np.r_[np.inf, {GRIDS[2]}, -np.inf]")},
    ),
    Mistake(
        AREA,
        "origin_missing",
        {SUM: "np.sum((np.diff(fpr) * heights)[1:])"},
        "The first strip, which starts at (0, 0), is left out. "
        "It has an area when the top score is a tie between the classes.",
    ),
    Mistake(
        AREA,
        "last_point_dropped",
        {SUM: "np.sum((np.diff(fpr) * heights)[:-1])"},
        "The last strip, which ends at (1, 1), is left out. Check where your loop or slice stops.",
    ),
    Mistake(
        AREA,
        "widths_ignored",
        {SUM: "np.mean(tpr)"},
        "The heights are used without their widths. "
        "A strip is as wide as its step in fpr, and those steps are not all equal.",
    ),
    Mistake(AREA, "widths_ignored", {SUM: "np.mean(heights)"}),
    Mistake(AREA, "widths_ignored", {SUM: "np.sum(heights)"}),
    Mistake(
        AREA,
        "position_not_width",
        {"np.diff(fpr)": "fpr[1:]"},
        "Each height is multiplied by the whole fpr so far. "
        "A strip is only as wide as the step from the point before.",
    ),
    Mistake(
        AREA,
        "triangles_only",
        {HEIGHTS: "(tpr[1:] - tpr[:-1]) / 2"},
        "Only the triangle on top of each strip is counted. A strip reaches down to the x axis.",
    ),
    Mistake(
        AREA,
        "not_halved",
        {HEIGHTS: "tpr[:-1] + tpr[1:]"},
        "Each result is twice the right one. A trapezoid's height is the mean of its two sides.",
    ),
    Mistake(
        AREA,
        "axes_swapped",
        {USE_CURVE: "tpr, fpr, _ = roc_curve(y_true, scores)"},
        "This is the area above the curve, 1 minus the right one. "
        "Check that fpr gives the widths and tpr the heights, and that high scores rank first.",
    ),
    Mistake(
        AREA,
        "folded_at_half",
        {SUM: f"max({SUM}, 1 - {SUM})"},
        "An area under 0.5 is turned into 1 minus itself. "
        "A detector can rank worse than guessing, and the result should show that.",
    ),
    *(
        Mistake(
            AREA,
            "one_threshold",
            {USE_CURVE: f"fpr, tpr, _ = roc_curve(y_true, 1.0 * (scores {cut}))"},
            "This is the area for yes/no verdicts at a single threshold. "
            "ROC AUC uses the scores themselves, and so every threshold.",
        )
        for cut in ("> 0.5", ">= 0.5", "> 0")
    ),
    Mistake(
        AREA,
        "pairs_not_share",
        pairs_not_share,
        "This is the number of pairs that the positives win. The area is their share of all pairs.",
    ),
    Mistake(AREA, "wrong_sign", {"np.diff(fpr)": "(fpr[:-1] - fpr[1:])"}),
    Mistake(AREA, "percent", {SUM: f"100 * {SUM}"}),
    Mistake(AREA, "rounded", {SUM: f"round({SUM}, 3)"}),
    Mistake(AREA, "returns_none", {"return float(": "print("}),
]
