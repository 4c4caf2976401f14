import numpy as np

from baserate.authoring.mistakes import Mistake

TABLE, SPLIT, MODEL = "compare_models", "hold_out", "make_model"
THRESHOLD, DETECTOR = "threshold_for_recall", "SpamDetector"
FRAME = 'pd.DataFrame.from_dict(rows, orient="index")'
AVERAGE_PRECISION = "metrics.average_precision_score(y_true, values)"
RECALL = "recall_score(y_true, flagged"
WEIGHTS = 'class_weight="balanced"),'
NEEDED = "np.count_nonzero(recalls < target) + 1"
PICK = "spam_scores[needed - 1]"
UNSEEN_SCORES = 'cross_val_predict(make_model(), X, y, method="decision_function")'
CHOOSE = "threshold_for_recall(y, scores, self.target_recall)"
NEW_SCORES = "self.model_.decision_function(X)"
VERDICTS = "cross_val_predict(make_model(), X, y)"
CHANCES = "self.model_.predict_proba(X)[:, 1]"
FLAG = f"{NEW_SCORES} >= self.threshold_"


def sides_swapped(X, y, test_fraction, seed):
    a, b, c, d = train_test_split(X, y, test_size=test_fraction, stratify=y, random_state=seed)
    return b, a, d, c


def outputs_in_pairs(X, y, test_fraction, seed):
    a, b, c, d = train_test_split(X, y, test_size=test_fraction, stratify=y, random_state=seed)
    return a, c, b, d


def labels_left_behind(X, y, test_fraction, seed):
    a, b, c, d = train_test_split(X, y, test_size=test_fraction, stratify=y, random_state=seed)
    return a, b, y[: len(a)], y[len(a) :]


def class_not_instance():
    return LogisticRegression


def scaler_before_logarithm():
    return make_pipeline(
        StandardScaler(),
        FunctionTransformer(np.log1p),
        LogisticRegression(class_weight="balanced"),
    )


MISTAKES = [
    Mistake(
        TABLE,
        "roc_auc_of_flags",
        {"roc_auc_score(y_true, values)": "roc_auc_score(y_true, flagged)"},
        "ROC AUC is computed from the flags. It judges the whole ranking, so it needs the scores.",
    ),
    Mistake(
        TABLE,
        "pr_auc_of_flags",
        {AVERAGE_PRECISION: "metrics.average_precision_score(y_true, flagged)"},
        "PR AUC is computed from the flags. It judges the whole ranking, so it needs the scores.",
    ),
    Mistake(
        TABLE,
        "areas_of_flags",
        {"flagged = values >= threshold": "flagged = values = values >= threshold"},
        "Both areas are computed from the flags. They judge the whole ranking, over every "
        "threshold, so they need the scores.",
    ),
    Mistake(
        TABLE,
        "trapezoid",
        {AVERAGE_PRECISION: "metrics.auc(*metrics.precision_recall_curve(y_true, values)[1::-1])"},
        "PR AUC joins the curve's points with slanted lines, as metrics.auc does. "
        "Use the sum of steps, which is average precision.",
    ),
    Mistake(
        TABLE,
        "strictly_above",
        {"values >= threshold": "values > threshold"},
        "A row whose score equals the threshold is left out. It must be flagged too. Look at your "
        "`>`.",
    ),
    *(
        Mistake(
            TABLE,
            "threshold_ignored",
            {"values >= threshold": f"values {fixed}"},
            "Rows are flagged at a fixed threshold. Use the one given: scores come on any scale.",
        )
        for fixed in (">= 0.5", "> 0", ">= 0")
    ),
    Mistake(
        TABLE,
        "precision_and_recall_swapped",
        {
            "precision_score(y_true, flagged,": "precision_score(flagged, y_true,",
            "recall_score(y_true, flagged)": "recall_score(flagged, y_true)",
        },
        "Precision and recall have changed places. "
        "That happens when the true labels are not a metric's first argument.",
    ),
    *(
        Mistake(
            TABLE,
            "averaged_over_classes",
            {
                "zero_division=0": f"zero_division=0, average={average!r}",
                RECALL: f"{RECALL}, average={average!r}",
            },
            "Precision and recall are averaged over both classes, so the easy, common class "
            "hides the rare one. Report them for spam alone.",
        )
        for average in ("macro", "weighted")
    ),
    Mistake(
        TABLE,
        "balanced_accuracy",
        {"metrics.accuracy_score": "metrics.balanced_accuracy_score"},
        "The accuracy column holds balanced accuracy. This table wants the plain share of right "
        "rows, flattering as it is.",
    ),
    *(
        Mistake(
            TABLE,
            "nothing_flagged",
            {"zero_division=0": f"zero_division={value}"},
            "A model that flags nothing has a precision of 0/0, which counts as 0 here.",
        )
        for value in ("1", "np.nan")
    ),
    Mistake(
        TABLE,
        "transposed",
        {FRAME: "pd.DataFrame(rows)"},
        "The measures are the rows. Turn the table round, so that each model is a row.",
    ),
    Mistake(
        TABLE,
        "names_not_in_index",
        {FRAME: f"{FRAME}.reset_index()"},
        "The rows are numbered from 0. The models' names should be the index.",
    ),
    Mistake(
        TABLE,
        "column_names",
        {'"roc_auc": ': '"ROC AUC": '},
        "The columns are not exactly the five that the docstring names. Spelling and case count.",
    ),
    Mistake(
        TABLE,
        "not_a_dataframe",
        {FRAME: "rows"},
        "The results are still in a dict or a list. Make a pandas DataFrame of them.",
    ),
    Mistake(TABLE, "rounded", {FRAME: f"{FRAME}.round(3)"}),
    Mistake(TABLE, "returns_none", {f"return {FRAME}": f"print({FRAME})"}),
    Mistake(
        SPLIT,
        "not_stratified",
        {"stratify=y, ": ""},
        "The test side has the right size but not its share of each class, so the split is not "
        "stratified. With rare spam, luck would then decide how much of it gets tested.",
    ),
    Mistake(SPLIT, "not_stratified", {"stratify=y, random_state=seed": "shuffle=False"}),
    Mistake(
        SPLIT,
        "sides_swapped",
        {"test_size=": "train_size="},
        "It is the training side that gets test_fraction of the rows.",
    ),
    Mistake(SPLIT, "sides_swapped", sides_swapped),
    Mistake(
        SPLIT,
        "wrong_test_size",
        lambda X, y, test_fraction, seed: train_test_split(X, y, stratify=y, random_state=seed),
        "The size of the test side does not follow test_fraction.",
    ),
    Mistake(
        SPLIT,
        "outputs_in_pairs",
        outputs_in_pairs,
        "The result alternates between X and y. Both parts of X come first, then both parts of y.",
    ),
    Mistake(
        SPLIT,
        "labels_left_behind",
        labels_left_behind,
        "Some rows no longer have their own label. X and y must be split by the same row numbers.",
    ),
    Mistake(
        SPLIT,
        "unseeded",
        {", random_state=seed": ""},
        "The same seed gave two different splits, so some of the randomness does not come from it.",
    ),
    Mistake(
        SPLIT,
        "seed_ignored",
        {"random_state=seed": "random_state=42"},
        "Two different seeds gave the same split. The seed that is passed in should decide it.",
    ),
    Mistake(
        MODEL,
        "no_weights",
        {WEIGHTS: "),"},
        "Nothing in the model's settings favours spam. Set class_weight on the classifier, or "
        "equal priors if it has those instead. If it has neither, choose another kind.",
    ),
    Mistake(
        MODEL,
        "weights_backwards",
        {WEIGHTS: "class_weight={0: 0.94, 1: 0.06}),"},
        "Good mail weighs more than spam. It is the rare class that needs the larger weight.",
    ),
    Mistake(
        MODEL,
        "class_not_instance",
        class_not_instance,
        "This is a class of models, not a model. Call it, with its settings in the brackets.",
    ),
    Mistake(
        MODEL,
        "scaler_before_logarithm",
        scaler_before_logarithm,
        "The scaler comes before your FunctionTransformer. Scaled values can be below -1, "
        "where np.log1p gives NaN: a logarithm must come first.",
    ),
    Mistake(
        MODEL,
        "shared_model",
        {"def make_model():": "@__import__('functools').cache\ndef make_model():"},
        "Every call returns the same object, so fitting one detector would overwrite another. "
        "Build the model inside the function.",
    ),
    Mistake(
        THRESHOLD,
        "rounded_down",
        {NEEDED: "int(target * len(spam_scores))"},
        "The number of spam to catch is rounded down, so recall falls short of the target.",
    ),
    Mistake(
        THRESHOLD,
        "rounded_to_nearest",
        {NEEDED: "round(target * len(spam_scores))"},
        "The number of spam to catch is rounded to the nearest, which may be too few. "
        "Recall must be at least the target.",
    ),
    Mistake(
        THRESHOLD,
        "one_too_many",
        {PICK: "spam_scores[min(needed, len(spam_scores) - 1)]"},
        "The threshold catches one spam more than is needed. Positions count from 0.",
    ),
    Mistake(THRESHOLD, "one_too_many", {PICK: "spam_scores[needed]"}),
    Mistake(
        THRESHOLD,
        "target_exceeded",
        {NEEDED: "min(int(target * len(spam_scores)) + 1, len(spam_scores))"},
        "When a threshold meets the target exactly, it goes on to the next. Equal is enough.",
    ),
    Mistake(THRESHOLD, "target_exceeded", {NEEDED: "int(target * len(spam_scores)) + 1"}),
    Mistake(
        THRESHOLD,
        "counted_from_below",
        {"== 1])[::-1]": "== 1])"},
        "The spam is counted from the lowest score up. A threshold catches the highest first.",
    ),
    Mistake(
        THRESHOLD,
        "all_rows_counted",
        {"scores[y_true == 1]": "scores"},
        "This flags the target share of all the rows. Recall is a share of the spam alone.",
    ),
    Mistake(
        THRESHOLD,
        "interpolated",
        {PICK: "np.quantile(spam_scores, 1 - target)"},
        "This is a quantile that interpolates between two scores, and it can miss the target. "
        "The threshold is one of the scores.",
    ),
    Mistake(
        THRESHOLD,
        "lowest_threshold",
        {PICK: "scores.min()"},
        "This is the lowest score, which reaches any recall by flagging everything. "
        "Of the thresholds that reach the target, take the highest.",
    ),
    Mistake(
        THRESHOLD,
        "labels_as_positions",
        {"scores[y_true == 1]": "scores[y_true]"},
        "Indexing with 0s and 1s picks rows 0 and 1 again and again. Only booleans act as a mask.",
    ),
    Mistake(
        DETECTOR,
        "training_scores",
        {UNSEEN_SCORES: "make_model().fit(X, y).decision_function(X)"},
        "It meets the target on its training rows and falls far short on new ones. A model is "
        "too sure of rows that it has seen: choose the threshold from cross-validated scores.",
    ),
    Mistake(
        DETECTOR,
        "target_ignored",
        {FLAG: "self.model_.predict(X)"},
        "It flags the same amount whatever the target. The threshold should come from "
        "target_recall, and predict should use it: a model's own predict knows nothing of it.",
    ),
    Mistake(DETECTOR, "target_ignored", {"scores, self.target_recall": "scores, 0.9"}),
    Mistake(DETECTOR, "target_ignored", {FLAG: "np.zeros(len(X), dtype=bool)"}),
    Mistake(
        DETECTOR,
        "target_backwards",
        {
            CHOOSE: "self.target_recall",
            NEW_SCORES: "self.model_.predict_proba(X)[:, 1]",
        },
        "A higher target catches less spam. The target is a share of the spam, not a score: "
        "the more you want to catch, the lower the threshold must go.",
    ),
    Mistake(
        DETECTOR, "target_backwards", {CHOOSE: "np.quantile(scores[y == 1], self.target_recall)"}
    ),
    Mistake(
        DETECTOR,
        "flags_good_mail",
        {FLAG: f"{NEW_SCORES} < self.threshold_"},
        "It flags good mail more readily than spam. Look at which way the comparison points, "
        "and at which column of predict_proba belongs to spam.",
    ),
    Mistake(
        DETECTOR,
        "flags_good_mail",
        {
            'method="decision_function")': 'method="predict_proba")[:, 0]',
            NEW_SCORES: "self.model_.predict_proba(X)[:, 0]",
        },
    ),
    Mistake(
        DETECTOR,
        "nothing_or_everything",
        {UNSEEN_SCORES: VERDICTS, NEW_SCORES: CHANCES},
        "One target flags nothing and the other nearly everything, so the threshold and the scores "
        "in predict are on different scales. See that both come from the same `method`; without "
        "one, cross_val_predict returns 0s and 1s.",
    ),
    Mistake(DETECTOR, "nothing_or_everything", {NEW_SCORES: CHANCES}),
    Mistake(
        DETECTOR,
        "target_barely_matters",
        {'method="decision_function")': 'method="predict_proba")[:, 1]'},
        "Recall hardly moves with the target, as when a threshold between 0 and 1 is applied to "
        "decision_function. Give cross_val_predict the same `method` that predict uses; "
        "without one it returns verdicts.",
    ),
    Mistake(DETECTOR, "target_barely_matters", {UNSEEN_SCORES: VERDICTS}),
    Mistake(
        DETECTOR,
        "flags_nothing",
        {NEW_SCORES: "self.model_.predict_log_proba(X)[:, 1]"},
        "With the lower target it catches no spam at all, so its threshold is above every score. "
        "Do fit and predict use the same kind of score, and is a row flagged with >=?",
    ),
    Mistake(
        DETECTOR,
        "flags_everything",
        {
            UNSEEN_SCORES: VERDICTS,
            NEW_SCORES: "self.model_.predict(X)",
        },
        "It flags nearly all the good mail too. That happens when fit and predict use different "
        "kinds of score, or when scores take only a few values, as labels or a single tree's do.",
    ),
    Mistake(
        DETECTOR,
        "scores_not_flags",
        {FLAG: NEW_SCORES},
        "predict returns scores. Compare them with the threshold, and return the verdicts.",
    ),
    Mistake(
        DETECTOR,
        "depends_on_other_rows",
        {NEW_SCORES: "self.model_[-1].decision_function(make_model()[:2].fit_transform(X))"},
        "A row's verdict changes with the rows that come with it. Learn everything in fit, the "
        "scaling and the threshold included, and only apply it in predict.",
    ),
    Mistake(
        DETECTOR,
        "fit_not_self",
        {"        return self\n": "        return self.model_\n"},
        "fit returns another object. Return the detector itself, so that .fit(...).predict(...) "
        "uses its threshold.",
    ),
    Mistake(DETECTOR, "fit_returns_none", {"        return self\n": ""}),
]
