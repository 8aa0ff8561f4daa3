export { GPUS, isEager, keepsTensors, type Device, type Execution } from '../execution.js';
export { checkDevice, chooseDevice, likelyGpus, type DeviceCheck, type DeviceChoice } from './choose.js';
export { download, release, type DeviceTensor, type Value, type Values } from './device-tensor.js';
export { relativeDifference } from './self-check.js';
export { upload } from './upload.js';
