import pandas as pd


def total_probability(priors, likelihoods):
    return pd.Series(priors).dot(likelihoods)


def posterior(priors, likelihoods):
    joint = pd.DataFrame({"prior": priors, "likelihood": likelihoods}).prod(axis="columns")
    if joint.eq(0).all():
        raise ValueError("impossible evidence")
    return joint.div(joint.sum())


def precision_from_rates(tpr, fpr, prevalence):
    people = pd.Series({"positive": prevalence, "negative": 1 - prevalence}) * 1000
    flagged = people * pd.Series({"positive": tpr, "negative": fpr})
    return flagged["positive"] / flagged.sum()
