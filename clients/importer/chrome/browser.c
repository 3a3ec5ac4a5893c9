#include "clients/importer/chrome/browser.h"

#include <stdlib.h>

#include "clients/importer/chrome/browser_frames.h"
#include "clients/importer/trace/clean_name.h"

#define RENDERER "Renderer"
#define GPU_PROCESS "GPU Process"

#define COMPILING                                                                                  \
    "DeviceBase::APICreateShaderModule|DeviceBase::APICreateComputePipeline|"                      \
    "DeviceBase::APICreateRenderPipeline|DeviceBase::APICreateComputePipelineAsync|"               \
    "DeviceBase::APICreateRenderPipelineAsync|CreatePipelineAsyncEvent::InitializeImpl|"           \
    "CreateComputePipelineAsyncTask::Run|CreateRenderPipelineAsyncTask::Run|"                      \
    "tint::msl::writer::Generate|MTLDevice::newLibraryWithSource|MTLLibrary::newFunctionWithName|" \
    "metal::ShaderModule::CreateFunction|ShaderModuleVk::GetHandleAndSpirv|"                       \
    "tint::spirv::writer::Generate()|vkCreateShaderModule|ShaderModuleD3D12::Compile|"             \
    "ShaderModuleD3D11::Compile|tint::hlsl::writer::Generate|CompileShaderDXC|CompileShaderFXC|"   \
    "TranslateToGLSL|GLES2DecoderImpl::DoCompileShader|GLES2DecoderImpl::DoLinkProgram|"           \
    "GLES2DecoderPassthroughImpl::DoLinkProgram"

enum {
    MAX_PAGES = 16, /* for each process */
    MAX_PAGE_BYTES = 500,
};

bool browser_add_page(struct trace *trace, uint32_t process, struct view page, struct error *err)
{
    struct trace_process *owner = &trace->processes[process];
    if (page.size == 0 || owner->page_count == MAX_PAGES)
        return true;
    struct buffer clean = {0};
    uint32_t text;
    page.size = page.size < MAX_PAGE_BYTES ? page.size : MAX_PAGE_BYTES;
    clean_urls(page, &clean);
    bool ok = trace_text(trace, view_of_buffer(&clean), &text, err);
    buffer_free(&clean);
    for (size_t i = 0; ok && i < owner->page_count; i++) {
        if (owner->pages[i] == text)
            return true;
    }
    if (!ok || !(ARRAY_PUSH(owner->pages, owner->page_count) || error_memory(err)))
        return false;
    owner->pages[owner->page_count - 1] = text;
    return true;
}

bool browser_is_compilation(struct view name)
{
    return view_among(name, COMPILING);
}

static void mark_compilation(struct trace *trace)
{
    for (size_t i = 0; i < trace->style_count; i++) {
        struct slice_style *style = &trace->styles[i];
        if (style->kind != KIND_CPU || !browser_is_compilation(trace_text_at(trace, style->name)))
            continue;
        style->kind = KIND_COMPILE;
        if (view_is(trace_text_at(trace, style->label), "None")) /* Dawn's word for no label */
            style->label = 0;
    }
}

static bool set_os(struct trace *trace, struct error *err)
{
    struct buffer os = {0};
    struct view name = trace_text_at(trace, trace->os_name);
    struct view version = trace_text_at(trace, trace->os_version);
    buffer_print(&os, "%.*s%s%.*s", VIEW_QUOTED(name), name.size && version.size ? " " : "",
                 VIEW_QUOTED(version));
    bool ok = os.size == 0 || builder_field(trace->import->builder, "os", buffer_text(&os), err);
    buffer_free(&os);
    return ok;
}

static bool is_called(const struct trace *trace, uint32_t process, const char *name)
{
    return view_is(trace_text_at(trace, trace->processes[process].name), name);
}

/* Releases spell these two differently, and some traces name only the threads. */
static bool name_processes(struct trace *trace, struct error *err)
{
    uint32_t renderer, gpu;
    if (!trace_text(trace, view_of(RENDERER), &renderer, err) ||
        !trace_text(trace, view_of(GPU_PROCESS), &gpu, err))
        return false;
    for (size_t i = 0; i < trace->track_count; i++) {
        const struct trace_track *track = &trace->tracks[i];
        struct view thread = trace_text_at(trace, track->name);
        if (track->process && view_among(thread, "CrRendererMain|CrGpuMain"))
            trace->processes[track->process].name = view_is(thread, "CrGpuMain") ? gpu : renderer;
    }
    for (uint32_t i = 1; i < trace->process_count; i++) {
        if (is_called(trace, i, "Gpu") || is_called(trace, i, "GPU process"))
            trace->processes[i].name = gpu;
        trace->processes[i].shared = trace->processes[i].shared || trace->processes[i].name == gpu;
    }
    return true;
}

static bool shows(const struct trace *trace, uint32_t process, const char *part)
{
    const struct trace_process *owner = &trace->processes[process];
    for (size_t i = 0; i < owner->page_count; i++) {
        if (strcasestr(trace_text_at(trace, owner->pages[i]).bytes, part))
            return true;
    }
    return false;
}

/* Each consideration outweighs all that follow it. The browser and its tools draw too. */
static double merit(const struct trace *trace, uint32_t process, size_t drawing, size_t marks)
{
    bool tool = shows(trace, process, "chrome://") || shows(trace, process, "devtools://") ||
                shows(trace, process, "ui.perfetto.dev") || shows(trace, process, "Perfetto UI");
    int rank = 4 * !tool + 2 * (drawing > 1) + trace->processes[process].inspected;
    return 1e10 * rank + (double)drawing + (double)marks / (TRACE_MAX_MARKS + 1.0);
}

/* Gives 0 if no renderer fits. */
static bool find_page(const struct trace *trace, const char *wanted, uint32_t *out,
                      struct error *err)
{
    size_t *drawing = calloc(2 * trace->process_count, sizeof *drawing);
    if (!drawing)
        return error_memory(err);
    size_t *marks = drawing + trace->process_count;
    browser_count_drawing(trace, drawing);
    for (size_t i = 0; i < trace->track_count; i++)
        marks[trace->tracks[i].process] += trace->tracks[i].marks.count;
    double best = -1;
    *out = 0;
    for (uint32_t i = 1; i < trace->process_count; i++) {
        bool fits =
            wanted ? shows(trace, i, wanted) : is_called(trace, i, RENDERER) || drawing[i] > 1;
        if (fits && !trace->processes[i].left_out && merit(trace, i, drawing[i], marks[i]) > best) {
            best = merit(trace, i, drawing[i], marks[i]);
            *out = i;
        }
    }
    free(drawing);
    return true;
}

static struct view page_name(const struct trace *trace, uint32_t process)
{
    const struct trace_process *owner = &trace->processes[process];
    for (size_t i = 0; i < owner->page_count; i++) {
        if (!view_is(trace_text_at(trace, owner->pages[i]), "about:blank"))
            return trace_text_at(trace, owner->pages[i]);
    }
    return view_of("");
}

static bool no_such_page(const struct trace *trace, const char *wanted, struct error *err)
{
    struct buffer pages = {0};
    for (uint32_t i = 1; i < trace->process_count && pages.size < 700; i++) {
        struct view name = page_name(trace, i);
        if (name.size > 0)
            buffer_print(&pages, "%s%.*s", pages.size ? ", " : "", VIEW_QUOTED(name));
        else if (is_called(trace, i, RENDERER))
            buffer_print(&pages, "%san unnamed one (--process %.20s)", pages.size ? ", " : "",
                         dictionary_key(&trace->process_keys, i).bytes);
    }
    error_input(err, "no page matches \"%.80s\"; the trace %s%s", wanted,
                pages.size ? "has " : "names none, so choose with --process", buffer_text(&pages));
    buffer_free(&pages);
    return false;
}

/* Other tabs' addresses are nobody's business, so the warning names only the one that is kept. */
static void keep_page(struct trace *trace, uint32_t page)
{
    size_t rivals = 0;
    for (uint32_t i = 1; i < trace->process_count; i++) {
        trace->processes[i].left_out = i != page && !trace->processes[i].shared;
        rivals += i != page && is_called(trace, i, RENDERER);
    }
    int64_t dropped = 0;
    for (size_t i = 0; i < trace->track_count; i++) {
        const struct trace_track *track = &trace->tracks[i];
        for (size_t j = 0; trace->processes[track->process].left_out && j < track->marks.count; j++)
            dropped += track->marks.items[j].phase == MARK_COMPLETE;
    }
    builder_tally(trace->import->builder,
                  "Slices of the browser's other processes, left out without --all", dropped);
    struct view name = page_name(trace, page);
    if (rivals > 0 && !import_setting(trace->import, "page"))
        builder_warn(trace->import->builder,
                     "The trace holds %zu pages, and the most active was "
                     "kept%s%.*s. Choose another with --page.",
                     rivals + 1, name.size ? ": " : "", VIEW_QUOTED(name));
}

/* The page's series must not mix with those of other tabs, whose threads have the same names. */
static bool rename_other_pages(struct trace *trace, uint32_t page, struct error *err)
{
    for (uint32_t i = 1; i < trace->process_count; i++) {
        if (i != page && is_called(trace, i, RENDERER) &&
            !trace_text(trace, view_of("Other renderer"), &trace->processes[i].name, err))
            return false;
    }
    return true;
}

bool browser_interpret_native(struct trace *trace, struct error *err)
{
    if (!trace_pair(trace, err) || !set_os(trace, err) || !trace_choose_process(trace, err))
        return false;
    mark_compilation(trace);
    return true;
}

bool browser_interpret(struct trace *trace, struct error *err)
{
    const char *wanted = import_setting(trace->import, "page");
    uint32_t page;
    if (!name_processes(trace, err) || !browser_interpret_native(trace, err) ||
        !(trace->import->request->host ? browser_join_host(trace, &page, err)
                                       : find_page(trace, wanted, &page, err)))
        return false;
    if (!page)
        return !wanted || no_such_page(trace, wanted, err);
    if (!import_switch(trace->import, "all") && !import_setting(trace->import, "process") &&
        (wanted || is_called(trace, page, RENDERER)))
        keep_page(trace, page);
    return rename_other_pages(trace, page, err) &&
           (trace->frame_count > 0 || browser_find_frames(trace, page, err));
}
