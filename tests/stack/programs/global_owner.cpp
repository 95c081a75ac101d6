// A model and a context that a global owns, so that they are freed after main has returned.
// main is in global_owner_main.cpp: this file goes into the program, or into a library.
#include <llama-cpp.h>

#include <cstdio>

static struct Owner {
    llama_model_ptr model;
    llama_context_ptr context;

    ~Owner() {
        context.reset();
        model.reset();
        llama_backend_free();
        // The way to the function that frees a thread pool.
        printf("freed, with the %s\n", ggml_backend_dev_name(ggml_backend_dev_by_name("CPU")));
    }
} owner;

extern "C" int load_and_use(const char *path, int layers, int split_mode) {
    llama_backend_init();
    auto params = llama_model_default_params();
    params.n_gpu_layers = layers;
    params.split_mode = static_cast<llama_split_mode>(split_mode);
    owner.model.reset(llama_model_load_from_file(path, params));
    owner.context.reset(llama_init_from_model(owner.model.get(), llama_context_default_params()));
    if (!owner.context) return 2;
    llama_batch_ext_ptr batch(llama_batch_ext_init(owner.context.get()));
    const llama_pos start = 0;
    llama_batch_ext_set_pos(batch.get(), llama_batch_ext_add_token(batch.get(), 0, 1), &start);
    return llama_process(owner.context.get(), LLAMA_PROCESS_TYPE_DECODE, batch.get());
}
