#include "system/clock/vdso.h"

#include "system/clock/dial.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE_BYTES = 4096, GO_NOTE_WITHIN_BYTES = 32768 };

struct patch {
    uint64_t real_function;
    int64_t ahead_ns;
    unsigned char code[96];
};

#ifdef __x86_64__
/* A patch whose two numbers are still 0. CLOCK_REALTIME is 0. */
__asm__(".pushsection .rodata\n"
        ".balign 16\n"
        "blank_patch:\n"
        "1:  .quad 0\n"
        "2:  .quad 0\n"
        "    test %edi, %edi\n"
        "    jz 3f\n"
        "    jmp *1b(%rip)\n"
        "3:  push %rsi\n"
        "    call *1b(%rip)\n"
        "    pop %rsi\n"
        "    mov $1000000000, %ecx\n"
        "    mov (%rsi), %rax\n"
        "    imul %rcx, %rax\n"
        "    add 8(%rsi), %rax\n"
        "    add 2b(%rip), %rax\n"
        "    xor %edx, %edx\n"
        "    div %rcx\n"
        "    mov %rax, (%rsi)\n"
        "    mov %rdx, 8(%rsi)\n"
        "    xor %eax, %eax\n"
        "    ret\n"
        ".org blank_patch + 112\n"
        ".popsection\n");
extern const struct patch blank_patch __attribute__((visibility("hidden")));
#else
static const struct patch blank_patch;
#endif

/* Offsets in the vDSO. Every process has the same one, so we read them from ours. */
struct layout {
    size_t symbol_value; /* of the field that holds `function` */
    size_t function;
    size_t patch;
};

static size_t find_room(const char *image)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(image + header->e_phoff);
    size_t size = header->e_shoff + (header->e_shnum * sizeof(Elf64_Shdr));
    size_t room = ((size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES) - sizeof(struct patch);
    for (int i = 0; i < header->e_phnum; i++) {
        if (segments[i].p_vaddr != segments[i].p_offset ||
            segments[i].p_offset + segments[i].p_filesz > room)
            return 0;
    }
    return room;
}

static bool find_layout(struct layout *layout, struct error *error)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const char *image = (const char *)getauxval(AT_SYSINFO_EHDR);
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
    if (!image || header->e_machine != EM_X86_64)
        return error_harness(error, "that takes an x86-64 processor and a kernel with a vDSO");
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(image + header->e_shoff);
    *layout = (struct layout){.patch = find_room(image)};
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        size_t end = section->sh_type == SHT_DYNSYM ? section->sh_offset + section->sh_size : 0;
        for (size_t at = section->sh_offset; at < end; at += sizeof(Elf64_Sym)) {
            const Elf64_Sym *symbol = (const Elf64_Sym *)(image + at);
            const char *name = image + sections[section->sh_link].sh_offset + symbol->st_name;
            if (strcmp(name, "__vdso_clock_gettime") == 0) {
                layout->symbol_value = at + offsetof(Elf64_Sym, st_value);
                layout->function = symbol->st_value;
            }
        }
    }
    return (layout->patch && layout->function) ||
           error_harness(error, "this kernel's vDSO has a layout that lakequake does not know");
}

/* The vDSO of another process. */
struct image {
    int memory_fd;
    uint64_t address;
};

static int open_of_process(pid_t pid, const char *name, int mode)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    return open(path, mode | O_CLOEXEC);
}

static bool open_image(pid_t pid, struct image *image, struct error *error)
{
    int fd = open_of_process(pid, "auxv", O_RDONLY);
    *image = (struct image){.memory_fd = -1};
    for (Elf64_auxv_t entry; fd >= 0 && read(fd, &entry, sizeof entry) == sizeof entry;) {
        if (entry.a_type == AT_SYSINFO_EHDR)
            image->address = entry.a_un.a_val;
    }
    if (fd >= 0)
        close(fd);
    if (image->address)
        image->memory_fd = open_of_process(pid, "mem", O_RDWR);
    return image->memory_fd >= 0 || error_errno(error, "cannot open the vDSO of process %d", pid);
}

static bool put(const struct image *image, size_t offset, const void *bytes, size_t size,
                struct error *error)
{
    return pwrite(image->memory_fd, bytes, size, (off_t)(image->address + offset)) ==
               (ssize_t)size ||
           error_errno(error, "cannot write to a child's vDSO");
}

static bool write_patch(pid_t pid, int64_t ahead_ms, struct error *error)
{
    struct layout layout;
    struct image image;
    if (!find_layout(&layout, error) || !open_image(pid, &image, error))
        return false;
    struct patch patch = blank_patch;
    patch.real_function = image.address + layout.function;
    patch.ahead_ns = ahead_ms * NS_PER_MS;
    Elf64_Addr code = layout.patch + offsetof(struct patch, code);
    Elf64_Word place = (Elf64_Word)layout.patch;
    bool ok = put(&image, layout.patch, &patch, sizeof patch, error) &&
              put(&image, layout.symbol_value, &code, sizeof code, error) &&
              put(&image, offsetof(Elf64_Ehdr, e_flags), &place, sizeof place, error);
    close(image.memory_fd);
    return ok;
}

bool vdso_hold_at_exec(struct error *error)
{
    return ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0 || error_errno(error, "ptrace is refused");
}

/* False if it has ended instead. A signal that comes before the exec is passed on. */
static bool wait_for_trap(pid_t pid)
{
    for (;;) {
        siginfo_t event = {0};
        if (waitid(P_PID, (id_t)pid, &event, WEXITED | WSTOPPED | WNOWAIT) != 0 && errno == EINTR)
            continue;
        if (event.si_code != CLD_TRAPPED || event.si_status == SIGTRAP)
            return event.si_code == CLD_TRAPPED;
        ptrace(PTRACE_CONT, pid, NULL, (long)event.si_status);
    }
}

bool vdso_install(pid_t pid, int64_t ahead_ms, struct error *error)
{
    if (!wait_for_trap(pid))
        return true;
    bool ok = write_patch(pid, ahead_ms, error);
    ptrace(PTRACE_DETACH, pid, NULL, NULL);
    return ok;
}

bool vdso_set_ahead(pid_t pid, int64_t ahead_ms, struct error *error)
{
    struct image image;
    Elf64_Ehdr header = {0};
    int64_t ahead_ns = ahead_ms * NS_PER_MS;
    if (!open_image(pid, &image, error))
        return false;
    bool ok =
        pread(image.memory_fd, &header, sizeof header, (off_t)image.address) > 0 && header.e_flags
            ? put(&image, header.e_flags + offsetof(struct patch, ahead_ns), &ahead_ns,
                  sizeof ahead_ns, error)
            : error_set(error, ERROR_UNSUPPORTED,
                        "it runs a Go program that is not the first word of its command");
    close(image.memory_fd);
    return ok;
}

static bool try_on_child(struct error *error)
{
    pid_t pid = fork();
    if (pid < 0)
        return error_errno(error, "cannot fork");
    if (pid == 0) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        if (vdso_hold_at_exec(error) && raise(SIGTRAP) == 0)
            pause();
        _exit(0);
    }
    bool ok =
        wait_for_trap(pid) ? write_patch(pid, 0, error) : error_harness(error, "ptrace is refused");
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
    return ok;
}

const char *vdso_obstacle(void)
{
    static bool was_tried;
    static struct error trial;
    if (!was_tried && !try_on_child(&trial))
        error_prefix(&trial, "the clock of a Go program cannot be moved here");
    was_tried = true;
    return trial.kind == ERROR_NONE ? NULL : trial.message;
}

/* Go's linker puts a note with the build's id near the start: its type is 4, and its name "Go". */
bool vdso_is_needed(const char *program)
{
    static const char note[] = {4, 0, 0, 0, 'G', 'o', 0, 0};
    g_autofree char *start = g_malloc(GO_NOTE_WITHIN_BYTES);
    int fd = open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    ssize_t length = read(fd, start, GO_NOTE_WITHIN_BYTES);
    close(fd);
    return length > SELFMAG && memcmp(start, ELFMAG, SELFMAG) == 0 &&
           memmem(start, (size_t)length, note, sizeof note);
}
