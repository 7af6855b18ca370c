// One file, so that the database servers start once.
import { describeAgentScope } from './agentscope.js';
import { describeContract } from './contract.js';
import { describeDatabaseFaults } from './database-faults.js';
import { useServers } from './support/servers.js';
import { describeWebFaults } from './web-faults.js';

const servers = useServers();
describeContract(servers);
describeWebFaults(servers);
describeDatabaseFaults(servers);
describeAgentScope(servers);
