# Shared by Makevars and Makevars.win.
ALL_OBJECTS = \
  RcppExports.o descent/descend.o descent/gauss_newton.o descent/linear_objective.o \
  descent/link.o descent/loss.o descent/newton.o descent/update.o forest/dyadic.o forest/grow.o \
  forest/infinite.o forest/inspect.o forest/kept_orders.o forest/leaves.o forest/predict.o \
  forest/ranks.o forest/sample.o forest/theory_rules.o forest/walk.o glue_descent.o \
  glue_forest.o glue_input.o glue_kernel.o glue_linalg.o glue_linear.o glue_margin.o \
  glue_neighbors.o glue_network.o glue_risk.o glue_single_index.o glue_support.o \
  kernel/activation.o kernel/feature_map.o kernel/feature_model.o kernel/feature_tall.o \
  kernel/feature_wide.o kernel/kernel.o kernel/kernel_model.o kernel/network_kernel.o \
  linalg/chain.o linalg/distances.o linalg/kernels.o linalg/kernels_avx2.o \
  linalg/kernels_avx512.o linalg/kernels_baseline.o linalg/pivoted_cholesky.o linalg/points.o \
  linalg/products.o linalg/qr.o linalg/reductions.o linalg/reflectors.o linalg/spectrum.o \
  linalg/triangular.o linear/design.o linear/gram_inverse.o linear/gram_ridge.o \
  linear/gram_solver.o linear/leave_one_out.o linear/linear_model.o linear/nested_fits.o \
  linear/null_space.o linear/orthogonal_form.o linear/orthogonal_solver.o \
  linear/refined_solver.o linear/ridge_solver.o linear/row_space.o linear/weighted.o \
  margin/max_margin.o margin/rough_dual.o margin/smoothed_dual.o neighbors/kd_tree.o \
  neighbors/local_mean.o neighbors/rules.o neighbors/screen.o neighbors/search.o \
  neighbors/sites.o network/network.o network/network_objective.o risk/bidiagonal_curve.o \
  risk/data_curve.o risk/draws.o risk/exact_measures.o risk/growing_inverse.o \
  risk/simulated_curve.o risk/spectral_ridge.o risk/sweep.o support/job.o support/matrix.o \
  support/memory.o support/parallel.o support/random.o support/sparse_rows.o

HEADERS = \
  descent/descend.h descent/gauss_newton.h descent/linear_objective.h descent/link.h \
  descent/loss.h descent/newton.h descent/objective.h descent/tile_sums.h descent/update.h \
  forest/batches.h forest/cart_rule.h forest/cut_search.h forest/dyadic.h forest/feature_draw.h \
  forest/grow.h forest/grower.h forest/infinite.h forest/inspect.h forest/kept_orders.h \
  forest/leaves.h forest/predict.h forest/ranks.h forest/sample.h forest/scores.h \
  forest/theory_rules.h forest/tree.h forest/walk.h glue.h glue_descent.h glue_kernel.h \
  kernel/activation.h kernel/feature_fit.h kernel/feature_map.h kernel/feature_model.h \
  kernel/kernel.h kernel/kernel_model.h kernel/network_kernel.h linalg/chain.h \
  linalg/distances.h linalg/kernels.h linalg/kernels_factors.h linalg/kernels_math.h \
  linalg/kernels_pairs.h linalg/kernels_partition.h linalg/kernels_prelude.h \
  linalg/kernels_products.h linalg/kernels_table.h linalg/kernels_vector.h linalg/lanes.h \
  linalg/pivoted_cholesky.h linalg/points.h linalg/products.h linalg/qr.h linalg/reductions.h \
  linalg/reflectors.h linalg/spectrum.h linalg/triangular.h linear/design.h \
  linear/gram_inverse.h linear/gram_ridge.h linear/gram_solver.h linear/leave_one_out.h \
  linear/linear_model.h linear/nested_fits.h linear/null_space.h linear/orthogonal_form.h \
  linear/orthogonal_solver.h linear/refined_solver.h linear/ridge_solver.h linear/row_space.h \
  linear/weighted.h margin/inner_products.h margin/max_margin.h margin/rough_dual.h \
  margin/smoothed_dual.h neighbors/collector.h neighbors/kd_tree.h neighbors/local_mean.h \
  neighbors/rules.h neighbors/screen.h neighbors/search.h neighbors/sites.h network/network.h \
  network/network_objective.h risk/bidiagonal_curve.h risk/data_curve.h risk/draws.h \
  risk/exact_measures.h risk/growing_inverse.h risk/simulated_curve.h risk/spectral_ridge.h \
  risk/sweep.h support/error.h support/job.h support/matrix.h support/memory.h \
  support/parallel.h support/pool.h support/random.h support/rcpp_parallel.h \
  support/sparse_rows.h

all: $(SHLIB)

$(OBJECTS): $(HEADERS)

clean:
	rm -f $(OBJECTS) $(SHLIB)
