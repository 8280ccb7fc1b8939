/** The store-kind tests again, with the app on the oldest supported Kafka Streams. */
package io.stayput.acceptance.versions;
