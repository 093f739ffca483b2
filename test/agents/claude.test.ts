import { defineConformanceTests } from './conformance';
import { claude } from './vendors/claude';

defineConformanceTests(claude);
