/* Loads the model that its argument names, and prints its sizes as the macros that task.h needs. */
#include <mujoco/mujoco.h>
#include <stdio.h>

int main(int count, char **arguments) {
    char error[1024] = "";
    mjModel *model = count == 2 ? mj_loadXML(arguments[1], NULL, error, sizeof error) : NULL;
    if (!model || model->nu < 1 || model->nq < 1) {
        fputs(model ? "the model needs a joint and an actuator" : error, stderr);
        return 1;
    }
    printf("#define POSITIONS %d\n#define VELOCITIES %d\n#define ACTUATORS %d\n", (int)model->nq, (int)model->nv,
           (int)model->nu);
    mj_deleteModel(model);
    return 0;
}
