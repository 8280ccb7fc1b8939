/** The published libraries, the archive and the examples, tried as a new user would try them. */
package io.stayput.acceptance.packages;
