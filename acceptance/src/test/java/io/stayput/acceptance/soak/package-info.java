/** Seeded trials on three brokers, in which processes are killed and frozen during resizes. */
package io.stayput.acceptance.soak;
