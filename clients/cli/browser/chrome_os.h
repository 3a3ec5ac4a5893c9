/* chrome_os: the browser's flags that differ between systems. */
#ifndef GEAR_CHROME_OS_H
#define GEAR_CHROME_OS_H

/* What gives WebGPU the machine's GPU. The list ends with NULL. */
const char *const *chrome_os_gpu_flags(void);

/* The same for SwiftShader. */
const char *const *chrome_os_software_flags(void);

#endif
