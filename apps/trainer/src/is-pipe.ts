export { isPipe } from '@honyaku/common/lines';
