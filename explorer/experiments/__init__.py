"""The experiments of Vipond's paper, and the random samples that they draw."""
