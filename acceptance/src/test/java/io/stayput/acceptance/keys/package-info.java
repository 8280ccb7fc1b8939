/** Placement by a key's fields, against a real schema registry. */
package io.stayput.acceptance.keys;
