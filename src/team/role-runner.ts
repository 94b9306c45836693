export { RoleRunner, type Turn } from '../host/role-runner.ts';
