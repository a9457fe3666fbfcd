/* A preloaded stand-in for the kernel's GPIO devices, version 2 of their interface. It lives in the folder $CHIPS:
 *
 *   gpiochipN   opened in place of /dev/gpiochipN. It holds the chip's label
 *   line-N      a pipe that is handed out for line N. Whatever is written to it arrives as edges
 *   busy-N      if it exists, another program has line N
 *   closed-N    if it exists, line N is joined to ground. Otherwise it is high only with its pull-up on
 *   log         gains "N LEVEL" each time that line N is driven
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/gpio.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LINES 54
#define LAST_ARGUMENT(type, after) ({ va_list rest; va_start(rest, after); type it = va_arg(rest, type); va_end(rest); it; })

static unsigned line_of[1024]; /* By file descriptor. */
static __u64 flags[LINES];
static int level[LINES];

static const char *file(const char *name, unsigned number) {
    static __thread char path[4096];
    snprintf(path, sizeof path, "%s/%s%u", getenv("CHIPS"), name, number);
    return path;
}

static void drive(unsigned line, int high) {
    char path[4096];
    snprintf(path, sizeof path, "%s/log", getenv("CHIPS"));
    int log = openat(AT_FDCWD, path, O_WRONLY | O_APPEND | O_CREAT, 0600);
    dprintf(log, "%u %d\n", line, level[line] = high);
    close(log);
}

static int claim(struct gpio_v2_line_request *request) {
    unsigned line = request->offsets[0];
    if (request->num_lines != 1 || line >= LINES) return errno = EINVAL, -1;
    if (access(file("busy-", line), F_OK) == 0) return errno = EBUSY, -1;
    mkfifo(file("line-", line), 0600);
    request->fd = openat(AT_FDCWD, file("line-", line), O_RDWR);
    line_of[request->fd] = line;
    flags[line] = request->config.flags;
    if (flags[line] & GPIO_V2_LINE_FLAG_OUTPUT) drive(line, request->config.num_attrs && request->config.attrs[0].attr.values & 1);
    return 0;
}

static int sense(unsigned line) {
    if (flags[line] & GPIO_V2_LINE_FLAG_OUTPUT) return level[line];
    return (flags[line] & GPIO_V2_LINE_FLAG_BIAS_PULL_UP) && access(file("closed-", line), F_OK) != 0;
}

int open(const char *path, int how, ...) {
    unsigned chip;
    if (sscanf(path, "/dev/gpiochip%u", &chip) == 1) path = file("gpiochip", chip);
    return openat(AT_FDCWD, path, how, LAST_ARGUMENT(mode_t, how));
}

int ioctl(int fd, unsigned long request, ...) {
    void *data = LAST_ARGUMENT(void *, request);
    struct gpiochip_info *chip = data;
    struct gpio_v2_line_info *info = data;
    struct gpio_v2_line_values *values = data;
    switch ((unsigned)request) {
    case GPIO_GET_CHIPINFO_IOCTL:
        *chip = (struct gpiochip_info){.name = "gpiochip", .lines = LINES};
        return pread(fd, chip->label, sizeof chip->label - 1, 0) > 0 ? 0 : -1;
    case GPIO_V2_GET_LINEINFO_IOCTL:
        *info = (struct gpio_v2_line_info){.offset = info->offset, .flags = flags[info->offset]};
        return 0;
    case GPIO_V2_GET_LINE_IOCTL:
        return claim(data);
    case GPIO_V2_LINE_GET_VALUES_IOCTL:
        values->bits = sense(line_of[fd]);
        return 0;
    case GPIO_V2_LINE_SET_VALUES_IOCTL:
        if (!(flags[line_of[fd]] & GPIO_V2_LINE_FLAG_OUTPUT)) return errno = EPERM, -1;
        drive(line_of[fd], values->bits & 1);
        return 0;
    }
    return syscall(SYS_ioctl, fd, request, data);
}
