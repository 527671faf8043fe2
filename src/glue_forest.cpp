#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "forest/dyadic.h"
#include "forest/grow.h"
#include "forest/infinite.h"
#include "forest/inspect.h"
#include "forest/predict.h"
#include "glue.h"
#include "support/error.h"
#include "support/memory.h"

using namespace interpolearn;

namespace {

// A fit's training data and settings, read in place. A damaged part makes check() throw.
class Stored {
 public:
  explicit Stored(const Rcpp::List& model)
      : x(view(model["x"])), y(view(model["y"])), classes_(Rcpp::as<bool>(model["classes"])) {
    const auto count = [&](const char* name) {
      const double value = Rcpp::as<double>(model[name]);
      intact_ = intact_ && value >= 0;
      return value >= 0 ? static_cast<Index>(std::min(value, 1e15)) : 0;
    };
    const std::map<std::string, SplitRule> rules = {{"cart", SplitRule::kCart},
                                                    {"median", SplitRule::kMedian},
                                                    {"centered", SplitRule::kCentered},
                                                    {"adaptive", SplitRule::kAdaptive}};
    const std::map<std::string, Aggregate> aggregates = {{"nonempty", Aggregate::kNonEmpty},
                                                         {"all", Aggregate::kAll},
                                                         {"kernel", Aggregate::kKernel}};
    aggregate_ = aggregates.at(Rcpp::as<std::string>(model["aggregate"]));
    settings = {rules.at(Rcpp::as<std::string>(model["split"])),
                count("size"),
                count("mtry"),
                {count("depth"), count("max_leaves"), count("min_leaf_size")},
                aggregate_ == Aggregate::kKernel ? Sharing::kSingleRows : Sharing::kPure};
    sampling = {x.rows, Rcpp::as<bool>(model["bootstrap"]),
                Rcpp::as<double>(model["sample_fraction"]), to_vector(model["weights"]),
                to_key(model["key"])};
    fallback_ = to_vector(model["fallback"]);
    shared_ = y.row_range(0, Rcpp::as<bool>(model["boosted"]) ? 0 : y.rows);
    read_trees(model["trees"]);
  }

  // Must run inside the job, where its error is reported.
  void check(ConstView queries) const {
    require_intact(intact_ && x.rows == y.rows && x.rows > 0 && x.cols > 0 && y.cols > 0 &&
                   queries.cols == x.cols && length(fallback_) == y.cols &&
                   settings.limits.leaf_size > 0 && sampling.fraction > 0 &&
                   sampling.fraction <= 1 &&
                   (sampling.case_weights.empty() || length(sampling.case_weights) == x.rows) &&
                   (settings.rule != SplitRule::kCentered || settings.limits.depth <= 128) &&
                   (!trees.empty() || all_finite(x)));
  }

  Outcome outcome() {
    class_of_row_.assign(classes_ ? y.rows : 0, 0);
    for (Index k = 0; k < y.cols && classes_; ++k) {
      for (Index i = 0; i < y.rows; ++i) {
        if (y(i, k) == 1) class_of_row_[i] = static_cast<int>(k);
      }
    }
    return {y, classes_ ? class_of_row_.data() : nullptr};
  }

  Forest forest() const { return {trees, {shared_, classes_}, aggregate_, fallback_}; }
  InfiniteForest infinite() const { return {x, settings.rule, settings.limits, aggregate_}; }
  const Vector& fallback() const { return fallback_; }

  // Of taking rows down every tree.
  double operations(Index rows) const {
    return trees.empty() ? kLong : 200 * real(rows) * real(length(trees));
  }

  ConstView x;
  ConstView y;
  ForestSettings settings{};
  Sampling sampling{0};
  std::vector<TreeView> trees;

 private:
  void read_trees(SEXP list) {
    intact_ = intact_ && TYPEOF(list) == VECSXP;
    for (R_xlen_t t = 0; intact_ && t < Rf_xlength(list); ++t) {
      SEXP tree = VECTOR_ELT(list, t);
      intact_ = TYPEOF(tree) == VECSXP && Rf_xlength(tree) == 3;
      if (!intact_) return;
      SEXP thresholds = VECTOR_ELT(tree, 0), links = VECTOR_ELT(tree, 1),
           values = VECTOR_ELT(tree, 2);
      const Index splits = Rf_xlength(thresholds);
      intact_ = TYPEOF(thresholds) == REALSXP && TYPEOF(links) == INTSXP &&
                TYPEOF(values) == REALSXP && Rf_xlength(links) == feature_slot(splits);
      if (!intact_) return;
      const ConstView table(REAL(values), y.cols + 1, Rf_xlength(values) / (y.cols + 1));
      trees.push_back({REAL(thresholds), splits, INTEGER(links), table});
    }
  }

  bool classes_;
  bool intact_ = true;
  Aggregate aggregate_;
  Vector fallback_;
  ConstView shared_;
  std::vector<int> class_of_row_;
};

Rcpp::List to_list(Ensemble& ensemble) {
  Rcpp::List trees(ensemble.trees.size());
  for (Index t = 0; t < length(ensemble.trees); ++t) {
    const Tree tree = std::move(ensemble.trees[t]);
    trees[t] = Rcpp::List::create(tree.thresholds, tree.links, tree.values);
  }
  return Rcpp::List::create(Rcpp::Named("trees") = trees, Rcpp::Named("gains") = ensemble.gains);
}

Rcpp::List to_list(const Boxes& boxes) {
  return Rcpp::List::create(Rcpp::Named("lower") = to_r(boxes.lower),
                            Rcpp::Named("upper") = to_r(boxes.upper));
}

// Runs work(stored) as a job on these queries, and returns its result.
template <class Work>
auto with_model(Stored& stored, ConstView queries, double operations, const Rcpp::List& job,
                const Work& work) {
  return job_result(job, operations, [&] {
    stored.check(queries);
    return work();
  });
}

double growing_operations(const Stored& s) {
  return 100 * real(s.x.rows) * real(s.x.cols) * real(s.y.cols) * real(s.settings.trees);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_forest_grow(const Rcpp::List& model, const Rcpp::List& job) {
  Stored s(model);
  Ensemble forest = with_model(s, s.x, growing_operations(s), job, [&] {
    return grow_forest(s.x, s.outcome(), s.sampling, s.settings);
  });
  return to_list(forest);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_forest_prune(const Rcpp::List& model, int leaves, const Rcpp::List& job) {
  Stored s(model);
  Ensemble forest = with_model(s, s.x, s.operations(s.x.rows), job, [&] {
    return prune_forest(s.x, s.outcome(), s.sampling, s.trees, leaves, s.settings.sharing);
  });
  return to_list(forest);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_boost(const Rcpp::List& model, int copies, double shrinkage, const Rcpp::List& job) {
  Stored s(model);
  Ensemble models = with_model(s, s.x, growing_operations(s) * copies, job, [&] {
    return boost(s.x, s.y, s.sampling.key, s.settings, copies, shrinkage);
  });
  return to_list(models);
}

// With no trees, the infinite forest predicts.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_forest_predict(const Rcpp::List& model, const Rcpp::NumericMatrix& queries,
                                       const Rcpp::IntegerVector& counts, const Rcpp::List& job) {
  Stored s(model);
  const ConstView z = view(queries);
  const Indices places = to_indices(counts);
  return to_r(with_model(s, z, s.operations(z.rows), job, [&] {
    const InfiniteForest infinite = s.infinite();
    if (s.trees.empty()) return weighted_means(infinite_averager(infinite, z), s.y, s.fallback());
    require_intact(!places.empty() && places.back() <= length(s.trees));
    require_doubles(2 * real(z.rows) * real(s.y.cols * length(places)),
                    "Predict fewer rows at a time.");
    return predict_forest(s.forest(), z, places);
  }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_forest_out_of_bag(const Rcpp::List& model, const Rcpp::List& job) {
  Stored s(model);
  return to_r(with_model(s, s.x, kLong, job,
                         [&] { return predict_out_of_bag(s.forest(), s.x, s.sampling); }));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_forest_importance(const Rcpp::List& model, const Rcpp::NumericMatrix& x,
                                          const Rcpp::NumericMatrix& y, bool out_of_bag,
                                          const Rcpp::NumericVector& key, const Rcpp::List& job) {
  Stored s(model);
  const ConstView xs = view(x), ys = view(y);
  const Key root = to_key(key);
  return with_model(s, xs, kLong, job, [&] {
    return permutation_importance(s.forest(), xs, ys, out_of_bag ? &s.sampling : nullptr, root);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_forest_weights(const Rcpp::List& model, const Rcpp::NumericMatrix& queries,
                              bool proximity, const Rcpp::List& job) {
  Stored s(model);
  const ConstView z = view(queries);
  return to_r(with_model(s, z, s.operations(z.rows + s.x.rows), job, [&] {
    const InfiniteForest infinite = s.infinite();
    if (s.trees.empty()) return all_weights(infinite_averager(infinite, z));
    return proximity ? proximities(s.trees, s.x, z)
                     : forest_weights(s.forest(), s.x, s.sampling, z);
  }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_boosted_weights(const Rcpp::List& model, const Rcpp::NumericMatrix& queries,
                                        double shrinkage, bool intercept, const Rcpp::List& job) {
  Stored s(model);
  const ConstView z = view(queries);
  return to_r(with_model(s, z, kLong, job,
                         [&] { return boosted_weights(s.trees, s.x, z, shrinkage, intercept); }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_forest_leaves(const Rcpp::List& model, const Rcpp::NumericMatrix& queries,
                             const Rcpp::List& job) {
  Stored s(model);
  const ConstView z = view(queries);
  const int trees = static_cast<int>(s.trees.size());
  Rcpp::IntegerMatrix slots(queries.nrow(), trees), depths(queries.nrow(), trees);
  int *slot = slots.begin(), *depth = depths.begin();
  run_job(job, s.operations(z.rows), [&] {
    s.check(z);
    locate_leaves(s.trees, z, slot, depth);
  });
  return Rcpp::List::create(Rcpp::Named("slots") = slots, Rcpp::Named("depths") = depths);
}

// The intersection of the leaves of each training row; or every leaf of the first tree.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_forest_boxes(const Rcpp::List& model, bool partition, const Rcpp::List& job) {
  Stored s(model);
  return to_list(with_model(s, s.x, s.operations(s.x.rows), job, [&] {
    if (s.trees.empty()) return infinite_boxes(s.infinite());
    return partition ? partition_boxes(s.trees[0], s.x.cols) : leaf_boxes(s.trees, s.x);
  }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_to_unit_cube(const Rcpp::NumericMatrix& x,
                                     const Rcpp::NumericMatrix& domain, const Rcpp::List& job) {
  const ConstView xs = view(x), box = view(domain);
  return to_r(job_result(job, 0, [&] { return to_unit_cube(xs, box); }));
}
