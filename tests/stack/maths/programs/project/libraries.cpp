// Computes with each library through its portable interface, and compares with the CPU.

#include <hipblas/hipblas.h>
#include <hipblaslt/hipblaslt.h>
#include <hipfft/hipfft.h>
#include <hiprand/hiprand.h>
#include <hipsolver/hipsolver.h>
#include <hipsparse/hipsparse.h>
#include <rocm_smi/rocm_smi.h>

#include <complex>

#include "checks.h"

constexpr int n = 40;

static std::vector<double> regular_matrix() {
    auto a = numbers<double>(n * n);
    for (int i = 0; i < n; i++) a[i * n + i] += 100;
    return a;
}

static void solve() {
    const auto a = regular_matrix(), x = numbers<double>(n);
    double *matrix = upload(a), *b = upload(product(a, x, n));
    int *pivots = upload(std::vector<int>(n)), *info = upload(std::vector<int>(1)), size;
    hipsolverHandle_t handle;
    CALL(hipsolverDnCreate(&handle));
    CALL(hipsolverDnDgetrf_bufferSize(handle, n, n, matrix, n, &size));
    CALL(hipsolverDnDgetrf(handle, n, n, matrix, n, upload(std::vector<double>(size + 1)), pivots, info));
    CALL(hipsolverDnDgetrs(handle, HIPSOLVER_OP_N, n, 1, matrix, n, pivots, b, n, info));
    compare("hipSOLVER", b, x, 1e-12);
}

static void solve_through_blas() {
    const auto a = regular_matrix(), x = numbers<double>(n);
    double *matrix = upload(a), *b = upload(product(a, x, n));
    int *pivots = upload(std::vector<int>(n)), info;
    hipblasHandle_t handle;
    CALL(hipblasCreate(&handle));
    CALL(hipblasDgetrf(handle, n, matrix, n, pivots, upload(std::vector<int>(1))));
    CALL(hipblasDgetrs(handle, HIPBLAS_OP_N, n, 1, matrix, n, pivots, b, n, &info));
    compare("hipBLAS", b, x, 1e-12);
}

static void transform() {
    const auto x = numbers<double>(2 * n);
    std::vector<double> wanted;
    for (int k = 0; k < n; k++) {
        std::complex<double> sum;
        for (int j = 0; j < n; j++) sum += std::complex(x[2 * j], x[2 * j + 1]) * std::polar(1., -2 * M_PI * j * k / n);
        wanted.insert(wanted.end(), {sum.real(), sum.imag()});
    }
    double *data = upload(x);
    hipfftHandle plan;
    CALL(hipfftPlan1d(&plan, n, HIPFFT_Z2Z, 1));
    CALL(hipfftExecZ2Z(plan, (hipfftDoubleComplex *)data, (hipfftDoubleComplex *)data, HIPFFT_FORWARD));
    compare("hipFFT", data, wanted, 1e-10);
    CALL(hipfftDestroy(plan));
}

static void multiply_sparse() {
    auto dense = numbers<float>(n * n), x = numbers<float>(n);
    std::vector<float> values;
    std::vector<int> starts{0}, columns;
    for (int row = 0; row < n; row++, starts.push_back(values.size()))
        for (int column = 0; column < n; column++)
            if (float &value = dense[column * n + row]; value < 5) value = 0;
            else values.push_back(value), columns.push_back(column);
    float *y = upload(std::vector<float>(n)), one = 1, zero = 0;
    hipsparseHandle_t handle;
    hipsparseSpMatDescr_t a;
    hipsparseDnVecDescr_t in, out;
    size_t size;
    CALL(hipsparseCreate(&handle));
    CALL(hipsparseCreateCsr(&a, n, n, values.size(), upload(starts), upload(columns), upload(values), HIPSPARSE_INDEX_32I,
                            HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_BASE_ZERO, HIP_R_32F));
    CALL(hipsparseCreateDnVec(&in, n, upload(x), HIP_R_32F));
    CALL(hipsparseCreateDnVec(&out, n, y, HIP_R_32F));
    const auto as_it_is = HIPSPARSE_OPERATION_NON_TRANSPOSE;
    CALL(hipsparseSpMV_bufferSize(handle, as_it_is, &one, a, in, &zero, out, HIP_R_32F, HIPSPARSE_SPMV_ALG_DEFAULT, &size));
    CALL(hipsparseSpMV(handle, as_it_is, &one, a, in, &zero, out, HIP_R_32F, HIPSPARSE_SPMV_ALG_DEFAULT,
                       size ? upload(std::vector<char>(size)) : nullptr));
    compare("hipSPARSE", y, product(dense, x, n));
}

static void generate() {
    std::vector<unsigned> wanted(1000);
    unsigned *actual = upload(wanted);
    hiprandGenerator_t on_gpu, on_cpu;
    CALL(hiprandCreateGenerator(&on_gpu, HIPRAND_RNG_PSEUDO_PHILOX4_32_10));
    CALL(hiprandCreateGeneratorHost(&on_cpu, HIPRAND_RNG_PSEUDO_PHILOX4_32_10));
    CALL(hiprandGenerate(on_gpu, actual, wanted.size()));
    CALL(hiprandGenerate(on_cpu, wanted.data(), wanted.size()));
    CALL(hipDeviceSynchronize());
    compare("hipRAND", actual, wanted);
}

static void multiply() {
    const auto a = numbers<float>(n * n), b = numbers<float>(n * n);
    float *c = upload(a), one = 1, zero = 0;
    hipblasLtHandle_t handle;
    hipblasLtMatmulDesc_t operation;
    hipblasLtMatrixLayout_t square;
    CALL(hipblasLtCreate(&handle));
    CALL(hipblasLtMatmulDescCreate(&operation, HIPBLAS_COMPUTE_32F, HIP_R_32F));
    CALL(hipblasLtMatrixLayoutCreate(&square, HIP_R_32F, n, n, n));
    CALL(hipblasLtMatmul(handle, operation, &one, upload(a), square, upload(b), square, &zero, c, square, c, square,
                         nullptr, nullptr, 0, nullptr));
    compare("hipBLASLt", c, product(a, b, n));
}

int main() {
    for (auto part : {solve, solve_through_blas, transform, multiply_sparse, generate, multiply, use_templates}) part();
    rsmi_version_t version;
    CALL(rsmi_version_get(&version));
}
