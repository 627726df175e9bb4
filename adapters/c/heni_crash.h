/* Crash probes for Heni, for C99 and C++11 or later. Copy this header into your project; there is nothing to link. */
#ifndef HENI_CRASH_H
#define HENI_CRASH_H

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void heni_write_field_(FILE *file, const char *key, const char *text) {
  fprintf(file, ",\"%s\":\"", key);
  for (; *text; text++) {
    if ((*text & 0xff) < 0x20 || *text == '"' || *text == '\\') fprintf(file, "\\u%04x", *text & 0xff);
    else fputc(*text, file);
  }
  fputc('"', file);
}

/* Returns 0, or -1 with errno set. */
static inline int heni_write_probe_(const char *path, const char *name) {
  static const char *const identity[5][2] = {
    {"runId", "HENI_RUN_ID"}, {"caseId", "HENI_CASE_ID"}, {"stage", "HENI_STAGE"},
    {"role", "HENI_ROLE"},    {"attempt", "HENI_ATTEMPT"},
  };
  FILE *file = fopen(path, "wb");
  if (!file) return -1;
  fputs("{\"protocolVersion\":1", file);
  for (int field = 0; field < 5; field++) {
    const char *value = getenv(identity[field][1]);
    if (value) heni_write_field_(file, identity[field][0], value);
  }
  heni_write_field_(file, "probe", name);
  fputs("}\n", file);
  int failed = ferror(file);
  return fclose(file) || failed ? -1 : 0;
}

/*
 * Call this just before the operation that a fault should make fatal, with a name in UTF-8. The last probe counts.
 * Outside a Heni attempt it does nothing. It keeps errno and may be called from any thread, but not from a signal
 * handler.
 */
static inline void heni_record_crash_probe(const char *name) {
  const char *evidence = getenv("HENI_EVIDENCE_FILE");
  if (!evidence || !strrchr(evidence, '/')) return;
  int saved_errno = errno;
  char probe[4096], draft[sizeof probe + 32];
  snprintf(probe, sizeof probe, "%s", evidence);
  char *base = strrchr(probe, '/') + 1;
  snprintf(base, sizeof probe - strlen(probe) + strlen(base), "probe.json");
  /* Each thread has a draft of its own, and the rename leaves a whole probe whenever another thread crashes. */
  void *thread = &saved_errno;
  snprintf(draft, sizeof draft, "%s.%p", probe, thread);
  if (heni_write_probe_(draft, name) || rename(draft, probe)) {
    fprintf(stderr, "heni: cannot write %s: %s\n", probe, strerror(errno));
    /* An earlier probe would take the credit for this operation. */
    remove(probe);
  }
  errno = saved_errno;
}

#endif
