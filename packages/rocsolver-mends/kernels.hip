// Our kernels, for the types that rocSOLVER has its own for. Each but those of rescale.h has the name,
// the template parameters and the arguments of the one that it replaces, and is launched with its grid.

#include <vector>

#include "cholesky.h"
#include "indefinite.h"
#include "inverse.h"
#include "inverse_iteration.h"
#include "jacobi.h"
#include "rescale.h"

namespace rocsolver::mended {
namespace {

// A kernel is compiled and exported if its address is kept.
using Kept = std::vector<const void *>;
template <class... Kernels> void keep(Kept &kept, Kernels *...kernels) {
    (kept.push_back(reinterpret_cast<const void *>(kernels)), ...);
}

template <class T, class S, class U> void keep_for_batch(Kept &kept) {
    keep(kept, potf2_kernel_small<T, int, int, U>, potf2_kernel_small<T, int64_t, int64_t, U>,
         getri_kernel_small<0, T, U>,
         sytf2_kernel_upper<T, U>, sytf2_kernel_lower<T, U>, sytrf_kernel_upper<T, U>, sytrf_kernel_lower<T, U>,
         syevj_small_kernel<T, S, U>, stein_kernel<T, S, U>);
}

template <class T, class S> void keep_for_element(Kept &kept) {
    keep_for_batch<T, S, T *>(kept);
    keep_for_batch<T, S, T *const *>(kept);
    keep(kept, potf2_kernel_small<T, int64_t, int, T *>, lasyf_kernel_upper<T, T *>, lasyf_kernel_lower<T, T *>);
}

} // namespace

template <class S> Rescalers rescalers() {
    Kept kept;
    keep(kept, rescale<S>, rescale_before_sweeps<S>, rescale_after_sweeps<S>, refuse_out_of_range<S>);
    return {kept[0], kept[1], kept[2], kept[3]};
}
template Rescalers rescalers<float>();
template Rescalers rescalers<double>();

void keep_all(Kept &kept) {
    keep_for_element<float, float>(kept);
    keep_for_element<Complex<float>, float>(kept);
    keep_for_element<double, double>(kept);
    keep_for_element<Complex<double>, double>(kept);
}

} // namespace rocsolver::mended
