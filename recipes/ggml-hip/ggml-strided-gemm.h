// ggml's broadcast products as strided batches, for kernels that take no arrays of pointers.
#pragma once

#include "ggml-cuda/common.cuh"

#include <algorithm>
#include <array>

// C = transpose(A) x B for every point of four axes. A and B hold 16-bit reals.
struct ggml_strided_gemm {
    // With the distances in elements from one point's matrices to the next one's.
    struct axis {
        int64_t count, a, b, c;
    };

    cudaDataType_t type, c_type;
    int64_t m, n, k;
    const void * a; int64_t lda;
    const void * b; int64_t ldb;
    void       * c; int64_t ldc;
    std::array<axis, 4> axes;

    // Each call takes the longest axis.
    const axis & batch() const {
        return *std::max_element(axes.begin(), axes.end(), [](const axis & x, const axis & y) { return x.count < y.count; });
    }

    int64_t calls() const {
        return axes[0].count * axes[1].count * axes[2].count * axes[3].count / batch().count;
    }

    // Past this, upstream's single call is the safer guess.
    bool takes_few_calls() const {
        return calls() <= 64;
    }

    int64_t c_size() const {
        return c_type == CUDA_R_32F ? 4 : 2;
    }

    // Cuts the columns and the batch to at most `longest`, and gives multiply each piece, until that returns false.
    template <typename F> bool for_each_piece(int64_t longest, F multiply) const {
        const axis & whole = batch();
        for (int64_t first = 0; first < whole.count; first += longest) {
            for (int64_t column = 0; column < n; column += longest) {
                ggml_strided_gemm piece = *this;
                piece.axes[&whole - axes.data()].count = std::min(longest, whole.count - first);
                piece.n = std::min(longest, n - column);
                piece.a = (const char *) a + 2*first*whole.a;
                piece.b = (const char *) b + 2*(first*whole.b + column*ldb);
                piece.c = (char *) c + c_size()*(first*whole.c + column*ldc);
                if (!multiply(piece)) {
                    return false;
                }
            }
        }
        return true;
    }

    // Gives multiply each call's A, B and C, until that returns false.
    template <typename F> bool for_each_call(F multiply) const {
        for (int64_t call = 0; call < calls(); ++call) {
            int64_t a_at = 0, b_at = 0, c_at = 0, rest = call;
            for (const axis & each : axes) {
                if (&each != &batch()) {
                    const int64_t i = rest % each.count;
                    rest /= each.count;
                    a_at += i*each.a, b_at += i*each.b, c_at += i*each.c;
                }
            }
            if (!multiply((const char *) a + 2*a_at, (const char *) b + 2*b_at, (char *) c + c_size()*c_at)) {
                return false;
            }
        }
        return true;
    }

    void run(hipblasHandle_t handle) const {
        const float alpha = 1.0f, beta = 0.0f;
        for_each_call([&](const void * a_at, const void * b_at, void * c_at) {
            CUBLAS_CHECK(cublasGemmStridedBatchedEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k,
                &alpha, a_at, type,   lda, batch().a,
                        b_at, type,   ldb, batch().b,
                &beta,  c_at, c_type, ldc, batch().c,
                batch().count, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
            return true;
        });
    }
};
