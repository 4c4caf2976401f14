from baserate.authoring.mistakes import Mistake

VARIANCE, STD, Z, PDF = "sample_variance", "sample_std", "z_score", "gaussian_pdf"
MODEL = "GaussianNB"

N_MINUS_1 = "(len(values) - 1)"
SQUARES = "np.sum(distances**2)"
MEAN = "np.mean(values)"
ROOT = "np.sqrt(sample_variance(values))"
USE_Z = "z = z_score(x, mean, std)"
BELL = "np.exp(-0.5 * z**2)"
AREA = "(std * np.sqrt(2 * np.pi))"
DENSITY = f"{BELL} / {AREA}"

CLASSES = "self.classes_, sizes = np.unique(y, return_counts=True)"
PRIORS = "self.priors_ = sizes / len(y)"
FLOOR = "self.var_smoothing * X.var(axis=0).max()"
MEANS = "rows.mean(axis=0)"
VARIANCES = "rows.var(axis=0, ddof=self.ddof)"
LOG_DENSITY = "-0.5 * ((X - mean) ** 2 / variance + np.log(2 * np.pi * variance))"
LOG_PRIOR = "np.log(prior)"
LOG_SCORE = "np.log(prior) + log_densities.sum(axis=1)"
SCORES = "np.column_stack(scores)"
SHIFT = "logs - logs.max(axis=1, keepdims=True)"
NORMALISE = "scaled / scaled.sum(axis=1, keepdims=True)"
NO_KEEPDIMS = [
    (SHIFT, "scaled / scaled.sum(axis=1)"),
    ("logs", "scaled / scaled.sum(axis=1)"),
    ("logs - logs.max(axis=1)", "scaled / scaled.sum(axis=1)"),
    ("logs - logs.max(axis=1)", NORMALISE),
]
BEST = "self.predict_joint_log_proba(X).argmax(axis=1)"
BEST_BY_PROBABILITY = "self.predict_proba(X).argmax(axis=1)"

MATH = {"import numpy as np": "import math\nimport numpy as np"}
CDF = "(1 + np.vectorize(math.erf)({} / np.sqrt(2))) / 2"
PRODUCT = "prior * np.exp(log_densities).prod(axis=1)"

DIVIDED_BY_N = (
    "The squares are divided by n, which is NumPy's default. "
    "A sample lies closer to its own mean than to the true one, so divide by n - 1."
)
CUMULATIVE = (
    "This is the cumulative probability (CDF) that a z-table lists: the area to the left of x. It "
    "keeps growing as x moves past the mean. A likelihood is the density, the curve's height at x."
)


def spread(name, edits, diagnosis=None):
    """A mistake made in the variance, and made in a sample_std that works out its own."""
    own = f"np.sqrt({SQUARES} / {N_MINUS_1})".replace("distances", f"(values - {MEAN})")
    for old, new in edits.items():
        old, new = (text.replace("distances", f"(values - {MEAN})") for text in (old, new))
        own = own.replace(old, new)
    return [Mistake(VARIANCE, name, edits, diagnosis), Mistake(STD, name, {ROOT: own}, diagnosis)]


def bell(name, in_function, in_model, diagnosis):
    """A mistake in the density, made in the function and made in the class."""
    return [
        Mistake(PDF, name, in_function, diagnosis),
        Mistake(MODEL, name, in_model, diagnosis),
    ]


def std_taken_for_variance(x, mean, std):
    std = np.sqrt(std)
    z = z_score(x, mean, std)
    return np.exp(-0.5 * z**2) / (std * np.sqrt(2 * np.pi))


MISTAKES = [
    *spread("divided_by_n", {N_MINUS_1: "len(values)"}, DIVIDED_BY_N),
    *spread(
        "not_divided",
        {N_MINUS_1: "1"},
        "The sum of squares is never divided, so it grows with the size of the sample.",
    ),
    Mistake(
        VARIANCE,
        "brackets_missing",
        {N_MINUS_1: "len(values) - 1"},
        "This divides by n and then subtracts 1. The n - 1 needs brackets.",
    ),
    *spread(
        "not_squared",
        {SQUARES: "np.sum(np.abs(distances))"},
        "The distances are added without their signs, but are not squared.",
    ),
    *spread(
        "sum_squared",
        {SQUARES: "np.sum(distances) ** 2"},
        "Every result is 0. The distances from the mean always cancel, "
        "so square each one before adding them up.",
    ),
    *spread(
        "mean_not_subtracted",
        {MEAN: "0"},
        "The values themselves are squared. Square their distances from the mean.",
    ),
    *spread(
        "mean_cut_to_integer",
        {MEAN: "np.sum(values) // len(values)"},
        "The mean is cut to a whole number. Keep all its digits. `//` drops them.",
    ),
    *spread(
        "mean_rounded",
        {MEAN: "np.round(np.mean(values))"},
        "The mean is rounded before it is used, which inflates the squares. Keep all its digits.",
    ),
    *spread("mean_rounded", {MEAN: "np.round(np.mean(values), 2)"}),
    Mistake(
        VARIANCE,
        "std_for_variance",
        {f"{SQUARES} / {N_MINUS_1}": "np.std(values, ddof=1)"},
        "This is the standard deviation. The variance is what you have before the square root.",
    ),
    Mistake(VARIANCE, "changed_arguments", {MEAN: f"{MEAN}\n    values -= values[0]"}),
    Mistake(VARIANCE, "returns_none", {"return float(np.sum": "print(np.sum"}),
    Mistake(
        STD,
        "root_missing",
        lambda values: float(sample_variance(values)),
        "This is the variance, which is in squared units. One step is missing.",
    ),
    Mistake(
        STD,
        "root_too_early",
        lambda values: float(np.sqrt(sample_variance(values) / (len(values) - 1))),
        "The result is too small by the root of n - 1. Divide once, and take the root afterwards.",
    ),
    Mistake(
        STD,
        "halved_not_rooted",
        lambda values: float(sample_variance(values) ** 1 / 2),
        "This is half the variance. With `**`, Python reads v ** 1/2 as (v ** 1) / 2.",
    ),
    Mistake(STD, "rounded", lambda values: float(round(np.sqrt(sample_variance(values)), 2))),
    Mistake(
        Z,
        "brackets_missing",
        lambda x, mean, std: x - mean / std,
        "Only the mean is divided by std. The difference needs brackets.",
    ),
    Mistake(
        Z,
        "sign_dropped",
        lambda x, mean, std: abs((x - mean) / std),
        "The sign is dropped. A value below the mean has a negative z-score.",
    ),
    Mistake(
        Z,
        "divided_by_variance",
        lambda x, mean, std: (x - mean) / std**2,
        "The distance is divided by the variance. A z-score counts standard deviations.",
    ),
    Mistake(
        Z,
        "std_taken_for_variance",
        lambda x, mean, std: (x - mean) / np.sqrt(std),
        "A root is taken of std, as if it were the variance. It is already the standard deviation.",
    ),
    Mistake(Z, "wrong_sign", lambda x, mean, std: (mean - x) / std),
    *bell(
        "cdf_for_density",
        {**MATH, DENSITY: CDF.format("z")},
        {**MATH, LOG_DENSITY: f"np.log({CDF.format('(X - mean) / np.sqrt(variance)')})"},
        CUMULATIVE,
    ),
    Mistake(PDF, "cdf_for_density", {**MATH, DENSITY: CDF.format("round(z, 2)")}),
    Mistake(PDF, "cdf_for_density", {**MATH, DENSITY: f"round({CDF.format('z')}, 4)"}),
    Mistake(
        PDF,
        "tail_for_density",
        {**MATH, DENSITY: CDF.format("-z")},
        "This is the area to the right of x. A likelihood is the density, the curve's height at x.",
    ),
    Mistake(
        PDF,
        "std_taken_for_variance",
        std_taken_for_variance,
        "std is used where the formula has the variance. The variance is its square.",
    ),
    *bell(
        "variance_taken_for_std",
        {USE_Z: f"std = std**2\n    {USE_Z}"},
        {LOG_DENSITY: LOG_DENSITY.replace("variance", "variance**2")},
        "The variance is used where the formula has the standard deviation, "
        "so the spread is squared once too often.",
    ),
    Mistake(
        MODEL,
        "std_taken_for_variance",
        {LOG_DENSITY: LOG_DENSITY.replace("variance", "np.sqrt(variance)")},
        "The standard deviation is used where the formula has the variance, which is its square.",
    ),
    *bell(
        "width_factor_missing",
        {AREA: "np.sqrt(2 * np.pi)"},
        {"2 * np.pi * variance": "2 * np.pi"},
        "This is the standard bell's height at z, whatever the spread. "
        "A wider bell must be lower, so that its area stays 1.",
    ),
    *bell(
        "front_factor_missing",
        {AREA: "1"},
        {"np.log(2 * np.pi * variance)": "0"},
        "The factor in front of the exponential is missing, so every bell peaks at 1. "
        "It is the area that must be 1.",
    ),
    *bell(
        "two_pi_missing",
        {AREA: "std"},
        {"2 * np.pi * variance": "variance"},
        "The root of 2 pi is missing from the density. It would cancel in a probability, "
        "but it belongs in a density and in a joint score.",
    ),
    *bell(
        "std_under_the_root",
        {AREA: "np.sqrt(2 * np.pi * std)"},
        {"2 * np.pi * variance": "2 * np.pi * np.sqrt(variance)"},
        "The standard deviation is under the root with 2 pi. "
        "It stands outside the root, or goes inside as the variance.",
    ),
    *bell(
        "half_missing",
        {BELL: "np.exp(-(z**2))"},
        {"** 2 / variance": "** 2 * 2 / variance"},
        "The exponent lacks its factor of one half, so the bell falls away too fast.",
    ),
    *bell(
        "minus_missing",
        {BELL: "np.exp(0.5 * z**2)"},
        {"** 2 / variance": "** 2 / -variance"},
        "The exponent is positive, so the density grows away from the mean. "
        "Is the minus sign missing, or squared away?",
    ),
    *bell(
        "multiplied_by_variance",
        {BELL: "np.exp(-((x - mean) ** 2) / 2 * std**2)"},
        {"** 2 / variance": "** 2 * variance"},
        "The exponent is multiplied by the variance, not divided by it. "
        "Python reads `a / 2 * b` as `(a / 2) * b`.",
    ),
    *(
        Mistake(
            PDF,
            "denominator_needs_brackets",
            {AREA: area},
            "Part of the denominator multiplies the result. `a / b * c` divides by b alone.",
        )
        for area in ("std * np.sqrt(2 * np.pi)", "np.sqrt(2 * np.pi) * std")
    ),
    Mistake(
        PDF,
        "log_density",
        {DENSITY: f"np.log({DENSITY})"},
        "This is the logarithm of the density. The class works in logs; this function does not.",
    ),
    Mistake(
        PDF,
        "capped_at_one",
        {DENSITY: f"min(1, {DENSITY})"},
        "The result is capped at 1. A density is not a probability: a narrow bell is taller.",
    ),
    Mistake(MODEL, "fit_returns_none", {"        return self\n": ""}),
    Mistake(
        MODEL,
        "classes_not_sorted",
        {
            CLASSES: f"{CLASSES}\n        order = np.argsort(np.unique(y, return_index=True)[1])\n"
            "        self.classes_, sizes = self.classes_[order], sizes[order]"
        },
        "classes_ holds the right labels, but not in sorted order. "
        "The columns of the scores must follow the sorted order too.",
    ),
    Mistake(
        MODEL,
        "shared_state",
        {"self.means_ =": "GaussianNB.means_ ="},
        "Fitting one model changed another's scores. Anything made in the class body, or outside "
        "the class, is shared by all models: create it in fit, on self.",
    ),
    Mistake(
        MODEL,
        "remembers_earlier_fit",
        {
            "self.ddof = ddof": "self.ddof, self.means_ = ddof, []",
            "self.means_ = [": "self.means_ += [",
            "self.variances_, strict=True": "self.variances_",
        },
        "After a second fit, the model does not behave as a new one does. "
        "Start every list and dict afresh in fit, not only in __init__.",
    ),
    Mistake(
        MODEL,
        "divided_by_n",
        {VARIANCES: "rows.var(axis=0)"},
        "The class variances always divide by n, which is NumPy's default. Use self.ddof.",
    ),
    Mistake(
        MODEL,
        "ddof_ignored",
        {VARIANCES: "rows.var(axis=0, ddof=1)"},
        "The class variances always divide by n - 1, as sample_variance does. Use self.ddof.",
    ),
    Mistake(
        MODEL,
        "variance_of_all_classes",
        {VARIANCES: "X.var(axis=0, ddof=self.ddof)"},
        "Every class gets the variance of the whole column. Use the class's own rows.",
    ),
    Mistake(
        MODEL,
        "columns_pooled",
        {VARIANCES: "rows.var(ddof=self.ddof)", MEANS: "rows.mean()"},
        "A class's columns are pooled into one mean or variance. Each needs its own: give an axis.",
    ),
    Mistake(MODEL, "columns_pooled", {VARIANCES: "rows.var(ddof=self.ddof)"}),
    Mistake(
        MODEL,
        "stored_as_integers",
        {MEANS: f"{MEANS}.astype(X.dtype)"},
        "The means lose their fractions when X holds integers. "
        "An array made like X, or with its dtype, cannot store them.",
    ),
    Mistake(
        MODEL,
        "prior_ignored",
        {LOG_PRIOR: "0"},
        "The scores hold the densities but not the prior. Each class starts from its log prior.",
    ),
    Mistake(
        MODEL,
        "prior_not_logged",
        {LOG_PRIOR: "prior"},
        "The prior itself is added to the log densities. It needs its logarithm too.",
    ),
    Mistake(
        MODEL,
        "prior_for_each_column",
        {LOG_SCORE: "(np.log(prior) + log_densities).sum(axis=1)"},
        "The log prior is added once for each column. It counts just once.",
    ),
    Mistake(
        MODEL,
        "counts_not_shares",
        {PRIORS: "self.priors_ = sizes"},
        "The class's number of rows is used as its prior. A prior is a share of all the rows.",
    ),
    Mistake(
        MODEL,
        "equal_priors",
        {PRIORS: "self.priors_ = np.ones(len(sizes)) / len(sizes)"},
        "Every class gets the same prior. A class with more rows should get a larger one.",
    ),
    Mistake(
        MODEL,
        "log_of_a_sum",
        {"log_densities.sum(axis=1)": "np.log(np.exp(log_densities).sum(axis=1))"},
        "The densities are added before the log is taken. Their product is a sum of their logs.",
    ),
    Mistake(
        MODEL,
        "scores_not_logged",
        {LOG_SCORE: PRODUCT},
        "These are the joint scores themselves. This method returns their logarithms.",
    ),
    Mistake(MODEL, "wrong_shape", {SCORES: "np.array(scores)"}),
    Mistake(
        MODEL,
        "not_normalised",
        {NORMALISE: "np.exp(logs)"},
        "predict_proba returns the joint scores, which do not sum to 1. "
        "They become probabilities when each is divided by the total of its row.",
    ),
    Mistake(
        MODEL,
        "logs_normalised",
        {NORMALISE: "logs / logs.sum(axis=1, keepdims=True)"},
        "The log scores are divided by their sum. Undo the logarithm first.",
    ),
    *(
        Mistake(
            MODEL,
            "normalised_across_rows",
            {SHIFT: shift, NORMALISE: f"scaled / scaled.sum({axis})"},
            "The total is taken across different rows of X. "
            "Each row's probabilities should sum to 1 by themselves: check the axis.",
        )
        for shift in (SHIFT, "logs")
        for axis in ("", "axis=0")
    ),
    *(
        Mistake(
            MODEL,
            "keepdims_missing",
            {SHIFT: shift, NORMALISE: normalise, BEST: best},
            "The results are those of a row-wise max or sum without keepdims=True. NumPy lines a "
            "1-D result up with the columns, so each row's number is applied to a class instead.",
        )
        for shift, normalise in NO_KEEPDIMS
        for best in (BEST, BEST_BY_PROBABILITY)
    ),
    Mistake(
        MODEL,
        "position_not_label",
        {"return self.classes_[best]": "return best"},
        "predict returns the winner's position in classes_. Return the label at that position.",
    ),
    Mistake(
        MODEL,
        "lowest_score_wins",
        {BEST: BEST.replace("argmax", "argmin")},
        "predict picks the least probable class. The highest log score wins, even if negative.",
    ),
    Mistake(
        MODEL,
        "no_variance_floor",
        {FLOOR: "0"},
        "Nothing is added to the variances, so a constant column has variance 0 and gives NaN. "
        "The class's docstring says what to add.",
    ),
    Mistake(
        MODEL,
        "zero_variance_raises",
        {**MATH, FLOOR: "0", "np.log(2 * np.pi": "np.vectorize(math.log)(2 * np.pi"},
        "It raises an error when a column is constant, which is where a variance can be 0. "
        "Is the amount from var_smoothing added before you divide or take a log?",
    ),
    *(
        Mistake(
            MODEL,
            "floor_not_scaled",
            {FLOOR: floor},
            "A fixed amount is added to the variances, which is too much or too little depending "
            "on the units. Scale var_smoothing by the largest column variance.",
        )
        for floor in ("self.var_smoothing", "1e-9")
    ),
    Mistake(
        MODEL,
        "var_smoothing_ignored",
        {FLOOR: "1e-9 * X.var(axis=0).max()"},
        "The floor always uses 1e-9. Use self.var_smoothing.",
    ),
    Mistake(
        MODEL,
        "floor_uses_ddof",
        {"X.var(axis=0)": "X.var(axis=0, ddof=self.ddof)"},
        "The largest column variance divides by n - 1. For the floor it always divides by n.",
    ),
    Mistake(
        MODEL,
        "floor_for_each_column",
        {FLOOR: "self.var_smoothing * X.var(axis=0)"},
        "Each column's floor comes from its own variance, so a constant column gets none. "
        "All columns share one floor, from the largest variance.",
    ),
    Mistake(
        MODEL,
        "floor_from_pooled_columns",
        {FLOOR: "self.var_smoothing * X.var()"},
        "The floor comes from the variance of all the numbers together. "
        "Take each column's variance, and then the largest.",
    ),
    *(
        Mistake(
            MODEL,
            "floor_within_class",
            {"+ floor for": f"+ self.var_smoothing * {largest} for"},
            "The floor comes from variances within the classes. "
            "Take it from the columns of the whole X, before splitting.",
        )
        for largest in (
            "rows.var(axis=0).max()",
            f"{VARIANCES}.max()",
            f"max({VARIANCES}.max() for rows in groups)",
        )
    ),
    Mistake(
        MODEL,
        "floor_not_added",
        {f"{VARIANCES} + floor": f"np.maximum({VARIANCES}, floor)"},
        "Only the variances below the floor are raised. Add the amount to every variance.",
    ),
    Mistake(
        MODEL,
        "floor_added_to_std",
        {f"{VARIANCES} + floor": f"(np.sqrt({VARIANCES}) + floor) ** 2"},
        "The floor is added to the standard deviation. Add it to the variance, before any root.",
    ),
    *(
        Mistake(
            MODEL,
            "log_after_exp",
            {LOG_DENSITY: f"np.log(np.exp({LOG_DENSITY}))", BEST: best},
            "The density is computed first and its log afterwards. Far from the mean it has "
            "already rounded to 0 by then. Write the log of the formula, which needs no exp.",
        )
        for best in (BEST, BEST_BY_PROBABILITY)
    ),
    *(
        Mistake(
            MODEL,
            "density_padded",
            {LOG_DENSITY: f"np.log(np.exp({LOG_DENSITY}) + {padding})"},
            "A tiny number keeps the density from being 0, so far from the means all classes "
            "score alike. Write the log of the formula, which needs no exp and no padding.",
        )
        for padding in (1e-10, 1e-12, 1e-15, 1e-300)
    ),
    *(
        Mistake(
            MODEL,
            "product_underflows",
            {LOG_SCORE: f"np.log({PRODUCT})", BEST: best},
            "The densities are multiplied before the log is taken, and the product rounds to 0. "
            "Write the log of one density as a formula, and add those up.",
        )
        for best in (BEST, BEST_BY_PROBABILITY)
    ),
    Mistake(
        MODEL,
        "underflow_raises",
        {**MATH, LOG_DENSITY: f"np.vectorize(math.log)(np.exp({LOG_DENSITY}))"},
        "It raises ValueError when the scores are tiny. A density or a product rounds to 0 there, "
        "which math.log refuses: work with the log of the formula from the start.",
    ),
    *(
        Mistake(
            MODEL,
            "exp_underflows",
            {SHIFT: "logs", BEST: best},
            "The log scores are right, but a whole row of them turns into 0 on the way to "
            "probabilities, leaving 0/0. Only their differences matter, so shift the row first.",
        )
        for best in (BEST, BEST_BY_PROBABILITY)
    ),
    Mistake(
        MODEL,
        "shifted_by_overall_best",
        {SHIFT: "logs - logs.max()"},
        "A row far below the others turns into 0/0 in predict_proba. "
        "Shift each row by its own best score, not by the best in the table.",
    ),
    Mistake(
        MODEL,
        "predict_underflows",
        {BEST: "np.exp(self.predict_joint_log_proba(X)).argmax(axis=1)"},
        "predict falls back on the first class when the scores are tiny, as if all were 0. "
        "Compare the log scores themselves.",
    ),
]
