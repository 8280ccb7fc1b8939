/** Resizes of apps and producers that keep running, and every fault that can meet one. */
package io.stayput.acceptance.live;
