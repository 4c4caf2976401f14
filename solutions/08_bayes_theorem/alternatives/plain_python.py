from math import fsum


def total_probability(priors, likelihoods):
    return fsum(p * q for p, q in zip(priors, likelihoods, strict=True))


def posterior(priors, likelihoods):
    joint = [float(p) * float(q) for p, q in zip(priors, likelihoods, strict=True)]
    if not any(joint):
        raise ValueError("impossible evidence")
    total = sum(joint)
    return (part / total for part in joint)


def precision_from_rates(tpr, fpr, prevalence):
    positive, _ = posterior([prevalence, 1 - prevalence], [tpr, fpr])
    return positive
