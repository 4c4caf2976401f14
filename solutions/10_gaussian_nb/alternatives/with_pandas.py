import numpy as np
import pandas as pd


def sample_variance(values):
    return pd.Series(values).var()


def sample_std(values):
    return pd.Series(values).std()


def z_score(x, mean, std):
    return np.subtract(x, mean) / std


def _log_pdf(x, mean, std):
    return -(z_score(x, mean, std) ** 2) / 2 - np.log(std) - np.log(2 * np.pi) / 2


def gaussian_pdf(x, mean, std):
    return np.exp(_log_pdf(np.asarray(x), mean, std))


class GaussianNB:
    def __init__(self, ddof=1, var_smoothing=1e-9):
        self.ddof = ddof
        self.var_smoothing = var_smoothing

    def fit(self, X, y):
        frame = pd.DataFrame(X)
        groups = frame.groupby(y)
        self.priors = groups.size() / len(frame)
        self.classes_ = self.priors.index
        self.means = groups.mean()
        self.stds = (
            groups.var(ddof=self.ddof) + self.var_smoothing * frame.var(ddof=0).max()
        ) ** 0.5
        return self

    def predict_joint_log_proba(self, X):
        logs = _log_pdf(X[:, None, :], self.means.to_numpy(), self.stds.to_numpy())
        return pd.DataFrame(logs.sum(axis=2), columns=self.classes_) + np.log(self.priors)

    def predict_proba(self, X):
        logs = self.predict_joint_log_proba(X)
        return np.exp(logs.sub(np.logaddexp.reduce(logs.to_numpy(), axis=1), axis=0))

    def predict(self, X):
        return self.predict_joint_log_proba(X).idxmax(axis=1)
