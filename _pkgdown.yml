template:
  bootstrap: 5

reference:
  - title: Start here
    contents: [interpolearn-package, interpolearn-data, reproduce, theory_check]
  - title: Estimators
    contents:
      - starts_with("fit_")
      - add_spikes
  - title: Kernels, features and windows
    contents: [kernel_linear, kernel_ntk, features_fourier, window_hilbert]
  - title: Using a fit
    contents:
      - matches("interpolearn_.*fit$")
      - interpolates
      - loo_residuals
      - smoother_weights
      - effective_parameters
  - title: Inside forests
    contents: [out_of_bag, variable_importance, tree_predictions, interpolation_volume]
  - title: Inside descents and networks
    contents: [trajectory, empirical_ntk, hessian_eigenvalues, f1_margin]
  - title: tidymodels
    contents: [interpolearn-engines, kernel_reg]
  - title: Simulation
    contents:
      - ends_with("_curve")
      - replicates
      - matches("problem")
      - covariance_spiked
      - style_interpolearn
  - title: Theory
    contents:
      - risk_wishart
      - risk_weak_features
      - risk_asymptotic
      - risk_spectrum
      - risk_early_stopping
      - risk_random_features
      - effective_ranks
      - dmp
      - prob_empty_cell

articles:
  - title: Guides
    navbar: ~
    contents: [interpolearn, wide-data, simulation, performance]
  - title: The course
    navbar: The course
    contents: [lectures, double-descent, linear-risk, implicit-bias, kernels, networks, neighbours, forests]
