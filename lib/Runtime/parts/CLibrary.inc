//===--- The C library, whose headers would leak their names --------------===//

// Each name is a string, which no `#pragma GCC poison` can ban.
#define LAUNCHFIX_LIBC(Symbol) __asm__(Symbol) LAUNCHFIX_VISIBLE

using File_ = ::_IO_FILE;
File_ *fopen_(const char *, const char *) LAUNCHFIX_LIBC("fopen");
int fclose_(File_ *) LAUNCHFIX_LIBC("fclose");
int ferror_(File_ *) LAUNCHFIX_LIBC("ferror");
char *fgets_(char *, int, File_ *) LAUNCHFIX_LIBC("fgets");
Size_ fread_(void *, Size_, Size_, File_ *) LAUNCHFIX_LIBC("fread");
int fprintf_(File_ *, const char *, ...) LAUNCHFIX_LIBC("fprintf");
int dprintf_(int, const char *, ...) LAUNCHFIX_LIBC("dprintf");
int snprintf_(char *, Size_, const char *, ...) LAUNCHFIX_LIBC("snprintf");
int sscanf_(const char *, const char *, ...) LAUNCHFIX_LIBC("sscanf");
int rename_(const char *, const char *) LAUNCHFIX_LIBC("rename");
int remove_(const char *) LAUNCHFIX_LIBC("remove");
char *getenv_(const char *) LAUNCHFIX_LIBC("getenv");
void *malloc_(Size_) LAUNCHFIX_LIBC("malloc");
void free_(void *) LAUNCHFIX_LIBC("free");
int usleep_(unsigned) LAUNCHFIX_LIBC("usleep");
int *errnoAddress_() LAUNCHFIX_LIBC("__errno_location");

enum : int { StandardError_ = 2, NoSuchFile_ = 2, FileExists_ = 17 };

class KeepErrno_ {
  const int Was_;

public:
  KeepErrno_() : Was_(*errnoAddress_()) {}
  ~KeepErrno_() { *errnoAddress_() = Was_; }
};
