from _statistics import _normal_dist_inv_cdf as quantile

for probability in (1e-300, 1e-12, 0.001, 0.075, 0.3, 0.5, 0.93, 1 - 1e-15, float("nan"), 0, 1):
    try:
        print(probability, f"{quantile(probability, 10, 2):.14g}")
    except ValueError as error:
        print(probability, error)
