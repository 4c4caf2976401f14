from baserate.authoring.mistakes import Mistake

TARGET, CHEAPEST = "threshold_for_precision", "cheapest_threshold"
ORDER = "np.argsort(scores)[::-1]"
ENDS = "np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))"
SWEEP = {
    TARGET: "thresholds, tp, fp = _sweep(y_true, scores)",
    CHEAPEST: "candidates, tp, fp = _sweep(y_true, scores)",
}
PRECISION = "tp / (tp + fp)"
REACHING = "thresholds[precision >= target]"
RAISE = 'raise ValueError(f"no threshold gives a precision of {target}")'
LOWEST = "float(reaching.min())"
AT = "np.flatnonzero(precision >= target)[-1]"
ADD_INFINITY = "np.append(np.inf, candidates), np.append(0, tp), np.append(0, fp)"
COST = "fp_cost * fp + fn_cost * fn"
BEST = "candidates[np.argmin(cost)]"

# A stable sort makes a wrong answer give the same results on every machine.
TIE_ORDERS = [
    "np.argsort(scores, kind='stable')[::-1]",
    "np.argsort(-scores, kind='stable')",
    "np.lexsort((y_true, scores))[::-1]",
]
POSITION = "This is a position in the sorted scores. Return the score at that position."


def recounted(task, thresholds, compare=">="):
    """`task` counts at each of `thresholds`, without the shared sweep."""
    name = SWEEP[task].split(",")[0]
    side = "left" if compare == ">=" else "right"
    return {
        SWEEP[task]: f"""{name} = {thresholds}
    groups = np.sort(scores[y_true == 1]), np.sort(scores[y_true == 0])
    tp, fp = (len(group) - np.searchsorted(group, {name}, '{side}') for group in groups)"""
    }


def in_either_task(task):
    return [
        *(
            Mistake(
                task,
                "ties_not_grouped",
                {ORDER: order, ENDS: "np.arange(len(ranked))"},
                "The results are those of flagging only some of the rows that share a score. "
                "A threshold flags them all, so judge each score at the last row of its tie.",
            )
            for order in TIE_ORDERS
        ),
        Mistake(
            task,
            "never_sorted",
            {ORDER: "np.arange(len(scores))"},
            "The rows are taken in the order given. Rank them by score first, highest first.",
        ),
        Mistake(
            task,
            "sorted_ascending",
            {ORDER: "np.argsort(scores)"},
            "The results are those of flagging the rows at or below the threshold. "
            "Sorting goes upwards unless you turn it round.",
        ),
        Mistake(
            task,
            "labels_left_behind",
            {"y_true[order]": "y_true"},
            "The scores are sorted but the labels stayed where they were. "
            "Move both by the same order.",
        ),
        Mistake(
            task,
            "strictly_above",
            recounted(task, "np.unique(scores)[::-1]", ">"),
            "The results are one score too low, as when a row that equals the threshold is left "
            "unflagged. It must be flagged too. Look at your `>`.",
        ),
        Mistake(
            task,
            "last_score_dropped",
            {ENDS: "np.flatnonzero(ranked[1:] != ranked[:-1])"},
            "The lowest score is never chosen. Flagging every row is a candidate too.",
        ),
        *(
            Mistake(
                task,
                "fixed_grid",
                recounted(task, f"np.linspace(1, 0, {points})"),
                "The results come from a fixed grid of thresholds between 0 and 1. "
                "Scores can have any size, so try the scores themselves.",
            )
            for points in (11, 100, 101)
        ),
    ]


MISTAKES = [
    *in_either_task(TARGET),
    Mistake(
        TARGET,
        "highest_not_lowest",
        {LOWEST: "reaching.max()"},
        "This is the highest threshold that reaches the target. "
        "The lowest one keeps the same promise and finds more positives.",
    ),
    Mistake(
        TARGET,
        "stops_at_first_dip",
        {
            LOWEST: "thresholds[(precision >= target) & (np.cumsum((precision < target) "
            "& (thresholds < reaching.max())) == 0)].min()"
        },
        "The search stops as soon as precision drops below the target. "
        "It can recover further down, so look at every threshold.",
    ),
    Mistake(
        TARGET,
        "stops_at_first_dip",
        {REACHING: "thresholds[np.minimum.accumulate(precision) >= target]"},
    ),
    Mistake(
        TARGET,
        "target_must_be_exceeded",
        {"precision >= target": "precision > target"},
        "A precision that equals the target is passed over. Reaching the target is enough.",
    ),
    Mistake(
        TARGET,
        "nearest_precision",
        {LOWEST: "thresholds[np.argmin(np.abs(precision - target))]"},
        "This is the threshold whose precision is nearest to the target. "
        "Nearest can fall short of it, and need not be the lowest that reaches it.",
    ),
    Mistake(
        TARGET,
        "nearest_precision",
        {LOWEST: "thresholds[::-1][np.argmin(np.abs(precision - target)[::-1])]"},
    ),
    Mistake(
        TARGET,
        "best_precision",
        {LOWEST: "thresholds[precision == precision.max()].min()"},
        "This is the threshold with the best precision of all. "
        "The target only has to be reached: go as low as it allows.",
    ),
    Mistake(
        TARGET,
        "precision_not_threshold",
        {LOWEST: f"precision[{AT}]"},
        "This is the precision at the right threshold. Return the threshold itself.",
    ),
    Mistake(TARGET, "position_not_threshold", {LOWEST: AT}, POSITION),
    Mistake(TARGET, "position_not_threshold", {LOWEST: "np.argmax(precision[::-1] >= target)"}),
    Mistake(
        TARGET,
        "recall_not_precision",
        {PRECISION: "tp / max(tp[-1], 1)"},
        "It always returns the lowest score, as it would if it tested recall. "
        "Precision is out of the rows flagged so far.",
    ),
    Mistake(
        TARGET,
        "target_as_threshold",
        {REACHING: "thresholds[thresholds >= target]"},
        "The target is compared with the scores. "
        "It is a precision: compare it with the precision that each score gives.",
    ),
    Mistake(
        TARGET,
        "unreachable_target",
        {RAISE: "return float(thresholds[-1])"},
        "No threshold reaches this target, yet the function returns. Raise ValueError. "
        "`np.argmax` will not warn you, as it gives 0 when nothing is True.",
    ),
    Mistake(TARGET, "unreachable_target", {RAISE: "return np.inf"}),
    Mistake(TARGET, "rounded", {LOWEST: "round(float(reaching.min()), 2)"}),
    Mistake(TARGET, "returns_none", {f"return {LOWEST}": "print(reaching.min())"}),
    Mistake(TARGET, "unreachable_target", {RAISE: "return None"}),
    *in_either_task(CHEAPEST),
    Mistake(
        CHEAPEST,
        "costs_swapped",
        {COST: "fn_cost * fp + fp_cost * fn"},
        "The two costs have changed places. fp_cost is for a negative that is flagged, "
        "and fn_cost for a positive that is not.",
    ),
    # A loop prices flagging nothing before it starts, so that one cost can still be right.
    *(
        Mistake(
            CHEAPEST,
            "costs_swapped",
            {COST: "np.append(fn_cost * fn[0], (fn_cost * fp + fp_cost * fn)[1:])", BEST: best},
        )
        for best in (BEST, "candidates[::-1][np.argmin(cost[::-1])]")
    ),
    Mistake(
        CHEAPEST,
        "costs_ignored",
        {COST: "fp + fn"},
        "This threshold makes the fewest errors, whatever they cost. Weigh each kind by its price.",
    ),
    Mistake(CHEAPEST, "costs_ignored", {COST: "fp + fn - 1e-9 * np.arange(len(fp))"}),
    Mistake(
        CHEAPEST,
        "rates_not_counts",
        {COST: "fp_cost * fp / max(fp[-1], 1) + fn_cost * fn / max(fn[0], 1)"},
        "The costs are applied to rates, which treats the two classes as equally large. "
        "Each single false alarm and miss is paid for, so use counts.",
    ),
    Mistake(
        CHEAPEST,
        "flagging_nothing_left_out",
        {ADD_INFINITY: "candidates, tp, fp"},
        "Here it is cheapest to flag nothing, and no score does that. "
        "Infinity is a candidate too: no false alarms, and every positive missed.",
    ),
    Mistake(
        CHEAPEST,
        "finite_for_nothing",
        {"np.append(np.inf, candidates)": "np.append(candidates[0] + 1, candidates)"},
        "Flagging nothing is the right choice, but its threshold is np.inf. "
        "A new row could score above any ordinary number.",
    ),
    Mistake(
        CHEAPEST,
        "dearest",
        {"np.argmin(cost)": "np.argmax(cost)"},
        "This is the threshold with the highest cost. Look for the lowest.",
    ),
    Mistake(
        CHEAPEST,
        "cost_not_threshold",
        {BEST: "cost.min()"},
        "This is the lowest cost. Return the threshold that achieves it.",
    ),
    Mistake(CHEAPEST, "position_not_threshold", {BEST: "np.argmin(cost)"}, POSITION),
    Mistake(CHEAPEST, "position_not_threshold", {BEST: "np.argmin(cost[::-1])"}),
    Mistake(
        CHEAPEST,
        "first_valley",
        {"np.argmin(cost)": "np.argmax(np.append(np.diff(cost) > 0, True))"},
        "The search stops where the cost first rises. "
        "It can fall again further down, so look at every threshold.",
    ),
    Mistake(
        CHEAPEST,
        "unflagged_rows_as_misses",
        {"np.sum(y_true) - tp": "len(y_true) - tp - fp"},
        "Every unflagged row is charged as a miss. Only the positive ones are misses.",
    ),
    Mistake(
        CHEAPEST,
        "flagged_rows_as_false_alarms",
        {COST: "fp_cost * (fp + tp) + fn_cost * fn"},
        "Every flagged row is charged as a false alarm. The hits cost nothing.",
    ),
    Mistake(
        CHEAPEST,
        "formula_for_probabilities",
        {BEST: "fp_cost / (fp_cost + fn_cost)"},
        "That formula is right only for scores that are true probabilities. "
        "These can be any numbers, so add up the cost at each threshold.",
    ),
    Mistake(
        CHEAPEST,
        "costs_cut_to_integers",
        {COST: f"({COST}).astype(int)"},
        "The results are those of costs cut down to whole numbers. "
        "Is an array of integers holding them?",
    ),
    Mistake(
        CHEAPEST,
        "changed_arguments",
        {f"return float({BEST})": f"scores.sort()\n    return {BEST}"},
    ),
]
