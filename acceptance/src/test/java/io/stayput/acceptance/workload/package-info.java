/**
 * Fixtures that put a real Streams app through resizes: a topology with every kind of store, its
 * seeded input, the app's instances, and the guarantees to check afterwards.
 */
package io.stayput.acceptance.workload;
